// srl://es. The Makefile beside this file trims the encoder, trains this and compacts the result.
local srl = import '../lib/srl.libsonnet';

local gold = srl.corpora.ancora_spans;

// Words are hidden in place of the encoder's own dropout, which is slow on a CPU.
local encoder = srl.embeddings.encoder('runs/spanish_encoder', { dropout: 0, word_dropout: 0.07 }) + {
  indexers+: { pieces+: { max_length: 256, hide_emoji: true, skip_spaces: true } },
};

srl.experiment(
  srl.methods.span_joint {
    model+: {
      head_words: true,
      flag_found_predicates: true,
      span_scorer+: { any_width: true },
      thematic_roles: gold.thematic_roles,
    },
  },
  encoder,
  gold { training_reader: { gold_trees: gold.trees, distort: 0.04, max_words: 100 } },
  srl.training.fine_tuning(epochs=6, warmup_steps=150) + srl.training.frozen_wordpieces + srl.training.frozen_bottom + {
    trainer+: { checkpointer+: { save_every_num_seconds: 600 } },
  },
)
