"""Backpropagation, as in "Learning representations by back-propagating errors".

The paper is by Rumelhart, Hinton and Williams, 1986. Read the files in this order:
layers, losses, gradient, through_time, batches, optimizers, lbfgs, epochs, training.
"""
