// Chen et al.'s systems, scaled down alike, over frozen MiniLM vectors.
local srl = import '../../training_config/lib/srl.libsonnet';

local layers = 3;
local small(method) = method {
  model+: {
    encoder+: {
      num_layers: layers,
      hidden_dim: 128,
      num_heads: 4,
      feedforward_dim: 256,
      [if method.model.type == 'srl_lisa' then 'replaced_head_layer']: layers,
    },
    role_dim: 64,
    // No claim is about finding predicates, so that task gets no encoder of its own.
    predicate_finder: { detach: true },
    [if 'parser' in method.model then 'parser']+: { arc_dim: 128, relation_dim: 32 },
  },
};
local training = {
  batches: { max_words: 1000 },
  trainer: srl.training.chen().trainer {
    optimizer+: { lr: 3e-3 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 200 },
    num_epochs: 14,
    min_steps: 0,
    step_patience: null,
  },
};
local vectors = srl.embeddings.frozen(srl.embeddings.minilm.embedders.pieces.model_name);

{
  system(method, model={}):: srl.experiment(small(srl.methods[method]) + { model+: model }, vectors, srl.corpora.ewt, training),
  tests:: { dev: srl.corpora.ewt.dev, test: std.strReplace(srl.corpora.ewt.dev, '-dev.conllu', '-test.conllu') },

  // AnCora has twice the words, so half the epochs give about as many steps.
  spanish(method):: srl.experiment(
    small(srl.methods[method]),
    srl.embeddings.frozen('sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2'),
    srl.corpora.ancora,
    training { trainer+: { num_epochs: 7 } },
  ),
  spanish_tests:: { dev: srl.corpora.ancora.dev, test: srl.corpora.ancora.tests[0] },
}
