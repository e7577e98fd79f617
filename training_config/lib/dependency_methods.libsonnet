// The systems of Chen et al. 2022, with their authors' settings.
{
  transformer:: {
    metric: 'las',
    model: {
      type: 'srl_transformer',
      precision: 'float32',
      predicate_flag_dim: 20,
      input_dropout: 0.1,
      encoder: {
        type: 'srl_transformer_encoder',
        num_layers: 8,
        hidden_dim: 200,
        num_heads: 8,
        feedforward_dim: 800,
        dropout: 0.1,
      },
      role_dim: 200,
      dropout: 0.1,
      label_smoothing: 0.1,
      // The paper has neither task, so their losses are kept from its weights.
      predicate_finder: { detach: true, encoder: { type: 'srl_bilstm', hidden_dim: 100 } },
      roleset_chooser: { detach: true },
    },
  },

  multitask:: self.transformer {
    model+: {
      type: 'srl_multitask',
      parser: { arc_dim: 500, relation_dim: 100, dropout: 0.1 },
      arc_weight: 0.2,
      relation_weight: 0.1,
    },
  },

  mixture:: self.multitask {
    model+: { type: 'srl_mixture', components: 5, objective: 'renormalised', max_up: 8, max_down: 4 },
  },

  // Added to a method: a light head for a fine-tuned encoder, in place of the paper's stack.
  light:: {
    model+: {
      precision: 'auto',
      encoder: { type: 'srl_bilstm', hidden_dim: 200 },
      role_dim: 128,
      label_smoothing: 0,
      role_loss_per: 'word',
      predicate_finder: {},
      roleset_chooser: {},
      [if 'parser' in super then 'parser']+: { arc_dim: 200, relation_dim: 50 },
      [if 'max_up' in super then 'max_up']: 5,
      [if 'max_down' in super then 'max_down']: 3,
    },
  },
}
