"""One neuron: z = wᵀx + b, and all that follows from its being linear."""
