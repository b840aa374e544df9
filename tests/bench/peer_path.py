"""Print where neat-python is installed. It is pure Python, so PyPy can import it from there."""

from tests.peers.environments import neat_python

if __name__ == "__main__":
    print(next(neat_python("2.0.0").parent.parent.glob("lib/*/site-packages")))
