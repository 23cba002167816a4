"""The requester's pages. Each module registers its own through `pages`, and `urls` gathers them."""
