"""Writes the pickles in this folder. Run it here under Python 2 and under Python 3, with numpy."""
import pickle
import sys

import numpy

words = (u"<UNK>", u"\xe9\xe9n", u"\u201e1\\")
matrix = numpy.array([[0.5, -1], [2, 0.25], [-3, 4]], dtype="float32")


def dump(name, pair, protocol):
    with open("python%d-%s.pkl" % (sys.version_info[0], name), "wb") as out:
        pickle.dump(pair, out, protocol)


for protocol in {0, 1, 2, pickle.HIGHEST_PROTOCOL}:
    dump("protocol%d" % protocol, (words, matrix), protocol)
dump("columns", (list(words), numpy.asfortranarray(matrix.astype(">f8"))), 2)
