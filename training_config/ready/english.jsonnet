// The training stages of srl://en-large and srl://en. The Makefile beside this file runs them in
// order, naming each in SRL_STAGE and the model that it starts from in SRL_ARCHIVE.
local srl = import '../lib/srl.libsonnet';

local gold = srl.corpora.ewt_spans_with_trees;
local examples = 'data/examples/examples-*.jsonl';
local method = srl.methods.span_framed('data/frames') { model+: { input_dropout: 0.1, factuality: {} } };

// Words are hidden in place of the encoder's own dropout, which is slow on a CPU.
local large = srl.embeddings.encoder('FacebookAI/roberta-large', {
  layers: 20,
  dropout: 0,
  word_dropout: 0.03,
  adapters: { rank: 16, layers: 14, int8: true },
  store_weights: false,
}) + { indexers+: { pieces+: { max_length: 256 } } };
local small = srl.embeddings.half_e5_with_case;

local corpus(train, reader) = gold {
  train: train,
  training_reader+: {
    factuality: 'data/ewt/**/en_ewt-factuality-train.jsonl',
    move_speakers: true,
    embed_events: true,
  } + reader,
};

// The rate rises for `warmup_steps`, then is (share of steps left) ** power of its peak.
local schedule(encoder_lr, lr, warmup_steps, power, max_wordpieces, epochs=1) =
  srl.training.fine_tuning(epochs, encoder_lr, lr) + srl.training.frozen_wordpieces + {
    batches: { max_wordpieces: max_wordpieces },
    trainer+: {
      learning_rate_scheduler: { type: 'polynomial_decay', warmup_steps: warmup_steps, power: power },
      checkpointer+: { save_every_num_seconds: 600 },
    },
  };

local stages = {
  // The small model's heads go over the large encoder, where they learn much sooner than new ones.
  // Short sentences give more steps for the time.
  large_1: srl.experiment(
    method,
    large,
    corpus([gold.train, examples], { distort: 0.06, max_words: 22 }),
    schedule(encoder_lr=5e-4, lr=1e-3, warmup_steps=40, power=0.15, max_wordpieces=500),
  ) + { fresh: ['^embedder\\.', '^predicate_finder\\.', '^factuality\\.', '^encoder\\..*weight_ih'] },

  // The gold corpus shows every predicate and modifier.
  large_2: srl.experiment(
    method,
    large,
    corpus(gold.train, { distort: 0.06 }),
    schedule(encoder_lr=4e-4, lr=8e-4, warmup_steps=20, power=1, max_wordpieces=500),
  ),

  // A second round has long sentences throughout, and more weight on whether events happened.
  large_3: srl.experiment(
    method { model+: { factuality: { weight: 3 } } },
    large,
    corpus([gold.train, 'data/examples/examples-*[1479].jsonl'], { distort: 0.06, max_words: 80 }),
    schedule(encoder_lr=5e-4, lr=7e-4, warmup_steps=30, power=0.2, max_wordpieces=600),
  ),

  large_4: srl.experiment(
    method { model+: { factuality: { weight: 3 } } },
    large,
    corpus(gold.train, { distort: 0.06 }),
    schedule(encoder_lr=3e-4, lr=4e-4, warmup_steps=15, power=1, max_wordpieces=600),
  ),

  // The small model learns from the teacher's text, and from the gold corpus and its ratings.
  // Some of the examples keep it from forgetting rare rolesets.
  small: srl.experiment(
    method { model+: { factuality: { weight: 3 } } },
    small,
    corpus(
      [gold.train, 'data/lessons/*.jsonl', 'data/examples/examples-*[0258].jsonl'],
      { distort: 0.08, max_words: 80 },
    ),
    schedule(encoder_lr=1e-4, lr=4e-4, warmup_steps=40, power=1, max_wordpieces=800),
  ),
};

stages[srl.env('SRL_STAGE', 'small')] + {
  type: 'srl_fine_tuning',
  archive: srl.env('SRL_ARCHIVE', 'srl://en'),
  new_layers: true,
}
