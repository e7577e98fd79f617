// A trained model (SRL_ARCHIVE), trained further on your corrections or corpus, which may add roles.
// The model and its reader are the archive's.
local srl = import '../lib/srl.libsonnet';
local seed = std.parseInt(srl.env('SRL_SEED', '1'));
local training = srl.training.fine_tuning(epochs=10, encoder_lr=3e-5, lr=3e-4, warmup_steps=5);

{
  type: 'srl_fine_tuning',
  archive: srl.env('SRL_ARCHIVE', 'srl://en'),
  model: {},
  dataset_reader: {},
  train_data_path: srl.env('SRL_TRAIN'),
  validation_data_path: srl.env('SRL_DEV'),
  datasets_for_vocab_creation: ['train'],
  data_loader: { batch_sampler: { type: 'srl_budget', max_wordpieces: 350 } },
  trainer: training.trainer {
    type: 'srl_trainer',
    checkpointer: { type: 'srl_atomic', keep_most_recent_by_count: 1 },
    run_confidence_checks: false,
    // A pretrained encoder stays as it is: a few corrections would make it worse at other text.
    no_grad: ['^embedder\\..*\\.(transformer|shapes)\\.'],
  },
  evaluation: { type: 'srl_evaluator' },
  random_seed: seed,
  numpy_seed: seed,
  pytorch_seed: seed,
}
