"""The clustering paper's models: tf-idf vectors projected so that linked items lie close together."""
