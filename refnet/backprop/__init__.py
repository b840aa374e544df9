"""Backpropagation: Rumelhart, Hinton and Williams, "Learning representations...", 1986.

Read in this order: layers, losses, gradient, through_time, batches, optimizers,
lbfgs, epochs, training.
"""
