// experiment(method, embedding, corpus, training): a whole AllenNLP config.
// SRL_SEED sets all three of AllenNLP's seeds.
local env = import 'env.libsonnet';
local get(object, key) = if key in object then object[key] else {};

function(method, embedding, corpus, training, seed=std.parseInt(env('SRL_SEED', '1')))
  local reader = corpus.reader { token_indexers: embedding.indexers };
  local training_only = get(training, 'reader') + get(corpus, 'training_reader');
  local is_parser = method.model.type == 'srl_biaffine_parser';
  local is_span = method.metric == 'f1';
  local contextual = get(embedding, 'contextual');
  {
    random_seed: seed,
    numpy_seed: seed,
    pytorch_seed: seed,

    dataset_reader: reader + training_only,
    [if training_only != {} then 'validation_dataset_reader']: reader,
    train_data_path: corpus.train,
    validation_data_path: corpus.dev,
    [if 'run' in method then 'held_out']: corpus.tests,
    datasets_for_vocab_creation: ['train'],
    [if 'vocabulary' in embedding then 'vocabulary']: embedding.vocabulary,

    model: method.model {
      [if !is_parser then 'language']: corpus.language,
      [if !is_parser && 'roleset_chooser' in corpus then 'roleset_chooser']+: corpus.roleset_chooser,
      embedder: { token_embedders: get(embedding, 'embedders') + (if is_span then {} else contextual) },
      [if is_span && contextual != {} then 'contextual_embedders']: contextual,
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
  } + get(method, 'run')
