// The experiments of Xia et al. 2020: each corpus below builds any row of its tables.
local corpora = import 'corpora.libsonnet';
local embeddings = import 'embeddings.libsonnet';
local env = import 'env.libsonnet';
local experiment = import 'experiment.libsonnet';
local methods = import 'span_methods.libsonnet';
local training = import 'training.libsonnet';

local experiments(corpus, vectors, encoder) = {
  local words = embeddings.frozen_with_characters(vectors),

  // Its seed is fixed, so that runs with different seeds share the cached parsers.
  parser(name):: experiment(methods.biaffine_parser, words, corpus.treebanks[name], training.parser(), seed=1),

  // explicit, implicit: the names of the treebanks for ExpHDP and for ImpHDP.
  // sentences: how many to train on; all by default.
  // as_printed: the paper's equations, where its authors' code differs.
  row(explicit=[], implicit=[], roberta=false, end_to_end=false, sentences=null, as_printed=false)::
    local parsers = { [name]: $.parser(name) for name in explicit };
    local treebanks = { [name]: corpus.treebanks[name].train for name in implicit };
    local method =
      if explicit == [] && implicit == [] then methods.span_baseline
      else if implicit == [] then methods.exp_hdp(parsers)
      else if explicit == [] then methods.imp_hdp(treebanks)
      else methods.hybrid_hdp(parsers, treebanks);
    local whole = method + (if end_to_end then methods.predicate_beam else {});
    local mix = { contextual+: { pieces+: { [if as_printed then 'mix_gamma']: false } } };
    experiment(
      if as_printed then methods.as_printed(whole) else whole,
      words + (if roberta then embeddings.frozen(env('SRL_ENCODER', encoder), mixed_layers=4) + mix else {}),
      corpus + (if sentences == null then {} else corpora.first(sentences)),
      training.xia(),
    ),
};

{
  ancora:: experiments(corpora.ancora_spans, embeddings.spanish_vectors_file, 'FacebookAI/xlm-roberta-large'),
  conll2005:: experiments(corpora.conll2005, embeddings.glove_file, 'FacebookAI/roberta-large'),
  conll2012:: experiments(corpora.conll2012, embeddings.glove_file, 'FacebookAI/roberta-large'),
  cpb:: experiments(corpora.cpb, embeddings.chinese_vectors_file, 'hfl/chinese-roberta-wwm-ext-large'),
  ewt:: experiments(corpora.ewt_spans, embeddings.glove_file, 'FacebookAI/roberta-base'),
}
