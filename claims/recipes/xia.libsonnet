// Xia et al.'s systems, scaled down alike, over the static vectors of claims/vectors.py.
local srl = import '../../training_config/lib/srl.libsonnet';

local corpus = srl.corpora.ewt_spans;
local words = srl.embeddings.static('data/minilm-words.txt', 384, lowercase=false) + srl.embeddings.characters(32, 16) + {
  embedders+: { words+: { scaling: 'unit_length', trainable: false } },
};
local lstm = { type: 'srl_highway_bilstm', num_layers: 2, hidden_dim: 96, dropout: 0.2, fused: true };
local arcs = { arc_dim: 96, relation_dim: 32, dropout: 0.2 };
local training = {
  reader: { max_words: 100 },
  batches: { max_words: 500 },
  trainer: {
    optimizer: { type: 'srl_fused_adamw', lr: 3e-3, weight_decay: 0 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 },
    grad_norm: 1,
    num_epochs: 6,
  },
};
local small = { model+: { input_dropout: 0.2, encoder: lstm } };
local parser(name) = srl.experiment(srl.methods.biaffine_parser + small { model+: { parser: arcs } }, words, corpus.treebanks[name], training, seed=1);
local gold = [std.strReplace(corpus.treebanks.ud.train, '-train', '-' + split) for split in ['train', 'dev', 'test']];

{
  // explicit, implicit: the names of the treebanks for ExpHDP and for ImpHDP.
  system(explicit=[], implicit=[], gold_trees=false, roberta=false, sentences=null, epochs=6)::
    local parsers = { [name]: parser(name) for name in explicit };
    local treebanks = { [name]: corpus.treebanks[name].train for name in implicit };
    local has_gcn = explicit != [] || gold_trees;
    local method =
      if implicit == [] then (if has_gcn then srl.methods.exp_hdp(parsers) else srl.methods.span_baseline)
      else if has_gcn then srl.methods.hybrid_hdp(parsers, treebanks)
      else srl.methods.imp_hdp(treebanks);
    srl.experiment(
      method + small + {
        model+: {
          span_scorer+: { hidden_dim: 96, layers: 1, dropout: 0 },
          // So short a run would spend much of its time with no argument in the beam.
          span_loss_weight: 1,
          predicate_finder: { detach: true },
          [if has_gcn then 'gcn']+: { hidden_dim: 96, input_dropout: 0.2 },
          [if gold_trees then 'gold_trees']: true,
          [if implicit != [] then 'parser_encoder']: lstm,
          [if implicit != [] then 'parser']: arcs,
        },
      },
      words + (if roberta then srl.embeddings.frozen('FacebookAI/roberta-base', mixed_layers=4) else {}),
      corpus
      + (if gold_trees then { reader+: { gold_trees: gold } } else {})
      + (if sentences == null then {} else srl.corpora.first(sentences)),
      training { trainer+: { num_epochs: epochs } },
    ),

  both:: ['sd', 'ud'],
  tests:: { dev: corpus.dev, test: corpus.tests[0] },
}
