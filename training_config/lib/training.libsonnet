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

  fine_tuning(epochs, encoder_lr=2e-4, lr=2e-3):: {
    batches: { max_wordpieces: 700 },
    trainer: {
      optimizer: {
        type: 'srl_fused_adamw',
        lr: lr,
        parameter_groups: [[['^embedder\\..*\\.transformer\\.'], { lr: encoder_lr }]],
      },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 300 },
      grad_norm: 1,
      num_epochs: epochs,
    },
  },
}
