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

  characters(dim=100, filters=100):: {
    indexers+: { characters: { type: 'srl_characters' } },
    embedders+: { characters: { type: 'srl_character_cnn', character_dim: dim, filters: filters } },
  },

  // Xia et al.'s input: frozen word vectors of unit length, and a character CNN.
  frozen_with_characters(file):: self.static(file, 300) + self.characters() + {
    embedders+: { words+: { scaling: 'unit_length', trainable: false } },
  },

  // Added to that: their mix of a frozen encoder's last four layers, which no syntax module sees.
  frozen_mix(name):: {
    indexers+: { pieces: { type: 'srl_wordpieces', model_name: name } },
    contextual+: {
      pieces: { type: 'srl_pretrained_encoder', model_name: name, fine_tune: false, pooling: 'mean', mixed_layers: 4 },
    },
  },

  // Text files of 300-d vectors. GloVe's is fetched and cached unless SRL_GLOVE names a copy.
  glove_file:: env('SRL_GLOVE', '(https://nlp.stanford.edu/data/glove.840B.300d.zip)#glove.840B.300d.txt'),
  chinese_vectors_file:: env('SRL_CHINESE_VECTORS', fasttext_address % 'zh'),
}
