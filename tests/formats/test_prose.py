from kg.formats.latex.article import article_of


def test_a_word_may_touch_the_edge_of_an_environment():
    text = r"\begin{abstract}Egret wades.\end{abstract}Storks nest."
    sentences = article_of(text, lambda name: None, "", {}).sentences
    assert [sentence.text for sentence in sentences] == ["Egret wades.", "Storks nest."]
