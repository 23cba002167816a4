"""The clustering paper's models: tf-idf vectors projected so that linked items lie close together."""

from learning.maths.projections.transformer import MultiLaplacian

__all__ = ["MultiLaplacian"]
