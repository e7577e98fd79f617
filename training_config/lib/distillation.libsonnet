// The stages that make the ready model. docs/distillation.md gives the commands.
local corpora = import 'corpora.libsonnet';
local embeddings = import 'embeddings.libsonnet';
local env = import 'env.libsonnet';
local experiment = import 'experiment.libsonnet';
local methods = import 'span_methods.libsonnet';
local training = import 'training.libsonnet';

local frames = env('SRL_FRAMES', 'data/frames');

{
  gold:: corpora.ewt_spans_with_trees,
  examples:: frames + '/examples.jsonl',
  lessons(files):: env('SRL_LESSONS', 'data/lessons') + '/' + files,
  // The second round's: the examples as the first round's student completes them, and new text.
  completed_examples:: env('SRL_EXAMPLES', 'data/examples') + '/examples-*.jsonl',
  second_lessons:: env('SRL_SECOND_LESSONS', 'data/lessons_2') + '/text-*.jsonl',

  plain_method:: methods.span_joint,
  method:: methods.span_framed(frames),

  // Added to a method: the teacher's wider layers.
  wide:: { model+: { input_dropout: 0.1, encoder+: { hidden_dim: 256 }, view: { pair_dim: 128, hidden_dim: 128 } } },

  teacher_encoder(options={})::
    local layers = std.parseInt(env('SRL_TEACHER_LAYERS', '8'));
    embeddings.encoder(env('SRL_TEACHER_ENCODER', 'FacebookAI/roberta-base'), { layers: layers } + options),

  // The whole encoder. Words are hidden in place of its dropout, which is slow on a CPU.
  second_teacher_encoder::
    embeddings.encoder(env('SRL_TEACHER_ENCODER', 'FacebookAI/roberta-base'), { dropout: 0, word_dropout: 0.03 }),

  frozen_bottom:: training.frozen_bottom,

  // The rate rises for `warmup_steps`, then is (share of steps left) ** power of its peak.
  schedule(encoder_lr, lr, warmup_steps, power, max_wordpieces, epochs=1)::
    training.fine_tuning(epochs, encoder_lr, lr) + training.frozen_wordpieces + {
      batches: { max_wordpieces: max_wordpieces },
      trainer+: {
        learning_rate_scheduler: { type: 'polynomial_decay', warmup_steps: warmup_steps, power: power },
        checkpointer+: { type: 'srl_atomic', keep_most_recent_by_count: 1, save_every_num_seconds: 600 },
      },
    },

  // The archive of the run `after`, or SRL_ARCHIVE.
  start(after):: env('SRL_ARCHIVE', 'runs/%s/model.tar.gz' % after),

  // A run that goes on from there.
  stage(after, method, embedding, corpus, schedule):: experiment(method, embedding, corpus, schedule) + {
    type: 'srl_fine_tuning',
    archive: $.start(after),
    new_layers: true,
  },
}
