// A recipe for srl-experiment: Xia et al.'s baseline and HybridHDP on open Chinese data, scaled down.
// data/zh holds the span corpus and the two treebanks; docs/results.md names them.
local srl = import '../lib/srl.libsonnet';

local file(name) = 'data/zh/**/' + name;
local treebank(stem) = srl.corpora.treebank(file(stem + '-train.conllu'), file(stem + '-dev.conllu'));
local treebanks = { ud: treebank('zh_gsd-ud'), sud: treebank('zh_beginner-sud') };
local spans(split) = file('zh_gsd-%s.words-props' % split);
local corpus = { language: 'zh', reader: { type: 'srl_conll2005' }, train: spans('train'), dev: spans('dev'), tests: [] };

// Most words are rare, so it is their characters that carry them.
local words = srl.embeddings.characters(48, 32) + { embedders+: { characters+: { widths: [1, 2, 3] } } };
local lstm = { type: 'srl_highway_bilstm', num_layers: 2, hidden_dim: 64, dropout: 0.2, fused: true };
local arcs = { arc_dim: 64, relation_dim: 16, dropout: 0.2 };
local training(epochs) = {
  reader: { max_words: 100 },
  batches: { max_words: 400 },
  trainer: {
    optimizer: { type: 'srl_fused_adamw', lr: 5e-3 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 },
    grad_norm: 1,
    num_epochs: epochs,
  },
};
local small = { model+: { input_dropout: 0.2, encoder: lstm } };
local parser(treebank) =
  srl.experiment(srl.methods.biaffine_parser + small { model+: { parser: arcs } }, words, treebank, training(6), seed=1);
local system(method) = srl.experiment(
  method + small + {
    model+: {
      span_scorer+: { hidden_dim: 64, layers: 1, dropout: 0, pair_distances: true },
      span_loss_weight: 1,
      predicate_finder: { detach: true },
    },
  },
  words,
  corpus,
  training(10),
);
local hybrid = srl.methods.hybrid_hdp(
  { [name]: parser(treebanks[name]) for name in ['ud', 'sud'] },
  { [name]: treebanks[name].train for name in ['ud', 'sud'] },
) + {
  model+: { gcn+: { hidden_dim: 64, input_dropout: 0.2 }, parser_encoder: lstm, parser: arcs },
  run+: { jackknife_folds: 3 },
};

{
  systems: { span_baseline: system(srl.methods.span_baseline), hybrid_hdp: system(hybrid) },
  baseline: 'span_baseline',
  tests: { dev: spans('dev'), test: spans('test') },
}
