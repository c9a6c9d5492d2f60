import re

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer

from jointgraph.features import vocabulary
from jointgraph.features.words import term_counts, words_of

TEXTS = st.lists(st.text("abÉéİßﬁ1_ 中ก่-", max_size=20) | st.text(), max_size=6).map(
    lambda texts: [*texts, "ab Ab b1"]
)


@given(TEXTS, st.booleans())
def test_the_counts_are_scikit_learns(texts, pairs):
    theirs = CountVectorizer(strip_accents="unicode", ngram_range=(1, 1 + pairs))
    expected = theirs.fit_transform(texts).toarray()
    words = [words_of(text, re.compile(theirs.token_pattern), pairs) for text in texts]
    counts, terms = term_counts(words)
    assert terms == [*theirs.get_feature_names_out()]
    np.testing.assert_array_equal(counts.toarray(), expected)
    given_terms = term_counts(words, terms[::-2])[0]
    np.testing.assert_array_equal(given_terms.toarray(), expected[:, ::-2])


@given(TEXTS)
@example([""])
def test_the_hashes_are_those_that_saved_models_hold(texts):
    expected = HashingVectorizer(binary=True, norm=None, strip_accents="unicode").transform(texts)
    found = vocabulary._words(texts)
    assert (found.astype(bool).toarray() == expected.astype(bool).toarray()).all()
