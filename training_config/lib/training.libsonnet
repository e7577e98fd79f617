// Batches, optimisers, schedules and stopping rules.
{
  // Chen et al. 2022. Scale the steps down for a smaller corpus.
  chen(warmup_steps=8000, min_steps=100000, step_patience=24000):: {
    batches: { max_words: 5000 },
    trainer: {
      optimizer: { type: 'srl_nadam', betas: [0.9, 0.98], eps: 1e-12 },
      // 0.06 * min(t^-0.5, t * 8000^-1.5); a shorter warm-up has the same peak.
      learning_rate_scheduler: {
        type: 'noam',
        model_size: 1,
        factor: 0.06 * std.sqrt(warmup_steps / 8000),
        warmup_steps: warmup_steps,
      },
      grad_norm: 1,
      num_epochs: 100000,
      min_steps: min_steps,
      step_patience: step_patience,
    },
  },

  // The optimiser that Chen et al. print: plain Adam at a constant rate.
  chen_as_printed:: self.chen() {
    trainer+: { optimizer: { type: 'adam', lr: 4e-6, betas: [0.9, 0.98] }, learning_rate_scheduler: null },
  },

  // Xia et al. 2020. Steps count SRL batches only.
  xia(max_steps=180000, patience=30):: {
    reader: { max_words: 100 },
    batches: { max_words: 700, max_sentences: 40 },
    trainer: {
      optimizer: { type: 'adam', lr: 1e-3 },
      learning_rate_scheduler: { type: 'srl_step_decay', factor: 0.999, steps: 100 },
      grad_norm: 1,
      num_epochs: 100000,
      max_steps: max_steps,
      patience: patience,
    },
  },

  // Dozat and Manning 2017, for ExpHDP's parsers.
  parser(max_steps=50000, step_patience=5000):: {
    batches: { max_words: 5000 },
    trainer: {
      optimizer: { type: 'adam', lr: 2e-3, betas: [0.9, 0.9] },
      learning_rate_scheduler: { type: 'srl_step_decay', factor: 0.75, steps: 5000 },
      grad_norm: 5,
      num_epochs: 100000,
      max_steps: max_steps,
      step_patience: step_patience,
    },
  },

  fine_tuning(epochs, encoder_lr=2e-4, lr=2e-3, warmup_steps=300):: {
    batches: { max_wordpieces: 700 },
    trainer: {
      optimizer: {
        type: 'srl_fused_adamw',
        lr: lr,
        parameter_groups: [[['^embedder\\..*\\.transformer\\.'], { lr: encoder_lr }]],
      },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: warmup_steps },
      grad_norm: 1,
      num_epochs: epochs,
    },
  },

  // Added to fine_tuning: the table of wordpieces stays as it is, so rare ones keep their neighbours.
  frozen_wordpieces:: { trainer+: { no_grad: ['word_embedding|tok_embeddings|embed_tokens|\\.(shared|wte)\\.'] } },

  // Added to fine_tuning: a BERT's embeddings and first four layers stay as they are, which is quicker.
  frozen_bottom:: { trainer+: { no_grad+: ['transformer\\.(embeddings|encoder\\.layer\\.[0-3])\\.'] } },
}
