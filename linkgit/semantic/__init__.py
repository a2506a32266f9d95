"""The optional models: where they are kept, fetching them, and running them. Only `download` uses the network."""
