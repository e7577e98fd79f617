// experiment(method, embedding, corpus, training): a whole AllenNLP config.
// SRL_SEED sets all three of AllenNLP's seeds.
local env = import 'env.libsonnet';
local seed = std.parseInt(env('SRL_SEED', '1'));

function(method, embedding, corpus, training) {
  random_seed: seed,
  numpy_seed: seed,
  pytorch_seed: seed,

  dataset_reader: corpus.reader { token_indexers: embedding.indexers },
  train_data_path: corpus.train,
  validation_data_path: corpus.dev,
  datasets_for_vocab_creation: ['train'],
  [if 'vocabulary' in embedding then 'vocabulary']: embedding.vocabulary,

  model: method.model {
    language: corpus.language,
    embedder: { token_embedders: embedding.embedders },
  },

  data_loader: { batch_sampler: { type: 'srl_budget' } + training.batches },
  trainer: {
    type: 'srl_trainer',
    validation_metric: '+' + method.metric,
    checkpointer: { type: 'srl_atomic', keep_most_recent_by_count: 1 },
    // They look for biases before batch normalisation, which no model here has.
    run_confidence_checks: false,
  } + training.trainer,
  evaluation: { type: 'srl_evaluator' },
}
