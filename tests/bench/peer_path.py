"""Print a Python that has Gymnasium or pycma; or, for PyPy, where neat-python is."""

import sys

from tests.peers.environments import environment, neat_python

if __name__ == "__main__":
    if "gymnasium" in sys.argv:
        print(environment("gymnasium-box2d", "gymnasium[box2d]"))
    elif "pycma" in sys.argv:
        print(environment("pycma", "cma==4.6.0"))
    else:
        print(next(neat_python("2.0.0").parent.parent.glob("lib/*/site-packages")))
