// The training stages of srl://es. The Makefile beside this file trims the encoder and runs them in
// order, naming each in SRL_STAGE and the model that it starts from in SRL_ARCHIVE.
local srl = import '../lib/srl.libsonnet';

local gold = srl.corpora.ancora_spans;

// Words are hidden in place of the encoder's own dropout, which is slow on a CPU.
local stage(word_dropout, training) = srl.experiment(
  srl.methods.span_joint {
    model+: {
      head_words: true,
      flag_found_predicates: true,
      role_prior: { corpus: gold.train },
      span_scorer+: { any_width: true },
      thematic_roles: gold.thematic_roles,
    },
  },
  srl.embeddings.encoder('runs/spanish_encoder', { dropout: 0, word_dropout: word_dropout }) + {
    indexers+: { pieces+: { max_length: 256, hide_emoji: true, skip_spaces: true } },
  },
  gold { training_reader: { gold_trees: gold.trees, distort: 0.04, max_words: 100 } },
  training + { trainer+: { checkpointer+: { save_every_num_seconds: 600 } } },
);

// With `new_layers`, a stage that scores less than its start is kept, since their mean may score more.
local later_stage(training) = stage(
  0.1,
  srl.training.fine_tuning(epochs=2, encoder_lr=1.6e-4, lr=8e-4, warmup_steps=40) + training + {
    batches: { max_wordpieces: 1000 },
  },
) + { type: 'srl_fine_tuning', archive: srl.env('SRL_ARCHIVE', 'srl://es'), new_layers: true };

// Each stage lets more of the encoder learn.
local stages = {
  spanish_1: stage(
    0.07,
    srl.training.fine_tuning(epochs=6, warmup_steps=150) + srl.training.frozen_wordpieces + srl.training.frozen_bottom,
  ),
  spanish_2: later_stage(srl.training.frozen_wordpieces),
  spanish_3: later_stage({}),
};

stages[srl.env('SRL_STAGE', 'spanish_3')]
