// Ways to turn words into vectors. Join several with +.
local env = import 'env.libsonnet';
local fasttext_address = 'https://dl.fbaipublicfiles.com/fasttext/vectors-crawl/cc.%s.300.vec.gz';

{
  // Word vectors that start at random.
  learned(dim):: {
    indexers+: { words: { type: 'single_id', lowercase_tokens: true } },
    embedders+: { words: { type: 'embedding', embedding_dim: dim } },
  },

  // Word vectors from a text file. Its first `kept` words are known even if training lacks them.
  static(file, dim, kept=100000):: {
    indexers+: { words: { type: 'single_id', lowercase_tokens: true } },
    embedders+: { words: { type: 'srl_word_vectors', embedding_dim: dim, pretrained_file: file } },
    vocabulary+: {
      pretrained_files: { tokens: file },
      min_pretrained_embeddings: { tokens: kept },
      only_include_pretrained_words: true,
    },
  },

  fasttext(language):: self.static(env('SRL_FASTTEXT', fasttext_address % language), 300),

  // A Hugging Face encoder, by its name or folder.
  encoder(name, options={}):: {
    indexers+: { pieces: { type: 'srl_wordpieces', model_name: name } },
    embedders+: { pieces: { type: 'srl_pretrained_encoder', model_name: name } + options },
  },

  minilm:: self.encoder('sentence-transformers/all-MiniLM-L6-v2'),
}
