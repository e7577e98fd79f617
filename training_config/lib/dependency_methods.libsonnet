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
      metrics: [{ type: 'srl_distance' }],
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

  lisa:: self.multitask {
    model+: { type: 'srl_lisa', encoder+: { replaced_head_layer: 6 } },
  },

  path_lstm:: self.multitask {
    model+: { type: 'srl_path_lstm', path_encoder: { dim: 64, max_up: 5, max_down: 3, dropout: 0.1 } },
  },

  pruning:: self.multitask {
    model+: { type: 'srl_pruning', order: 10 },
  },

  mixture:: self.multitask {
    model+: { type: 'srl_mixture', components: 5, objective: 'renormalised', max_up: 8, max_down: 4 },
  },

  // A control for the mixture: its weights see a word's distance from the predicate, and no syntax.
  distance_mixture:: self.mixture { model+: { type: 'srl_distance_mixture' } },

  // The mixture as the paper prints it: patterns from a tree, the ELBo, and equation 16's plain sum.
  mixture_as_printed:: self.mixture {
    model+: {
      objective: 'elbo',
      patterns: 'tree',
      label_smoothing: 0,
      role_loss_per: 'batch',
      arc_weight: 1,
      relation_weight: 0,
      predicate_flag_dim: 0,
    },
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
    },
  },

  // The same with two Transformer layers in place of the BiLSTM, which suits LISA too.
  light_transformer:: self.light {
    model+: {
      local model = self,
      encoder: {
        type: 'srl_transformer_encoder',
        num_layers: 2,
        feedforward_dim: 400,
        [if model.type == 'srl_lisa' then 'replaced_head_layer']: 2,
      },
    },
  },

  // Added to a dependency or span method: its scores by distance, minus those of a baseline run.
  relative_to(baseline):: {
    model+: { metrics+: [{ type: 'srl_relative_distance', baseline: baseline }] },
  },
}
