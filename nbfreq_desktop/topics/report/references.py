"""The works that the methods cite, in full."""

from nbfreq_desktop.assets import CITATION

#: The full reference for each short citation.
REFERENCES = {
    "Ahmad et al., 2018": (
        "Ahmad N, Derrible S, Managi S (2018) A network-based frequency analysis of Inclusive "
        "Wealth to track sustainable development in world countries. Journal of Environmental "
        "Management 218: 348–354."
    ),
    "Brunner et al., 1997": (
        "Brunner E, Dette H, Munk A (1997) Box-type approximations in nonparametric factorial "
        "designs. Journal of the American Statistical Association 92: 1494–1502."
    ),
    "Derrible and Ahmad, 2015": CITATION,
    "Eilers and Marx, 1996": (
        "Eilers PHC, Marx BD (1996) Flexible smoothing with B-splines and penalties. Statistical "
        "Science 11: 89–121."
    ),
    "Hartigan and Hartigan, 1985": (
        "Hartigan JA, Hartigan PM (1985) The dip test of unimodality. The Annals of Statistics "
        "13: 70–84."
    ),
    "Holm, 1979": (
        "Holm S (1979) A simple sequentially rejective multiple test procedure. Scandinavian "
        "Journal of Statistics 6: 65–70."
    ),
    "Pedregosa et al., 2011": (
        "Pedregosa F, Varoquaux G, Gramfort A, et al. (2011) Scikit-learn: machine learning in "
        "Python. Journal of Machine Learning Research 12: 2825–2830."
    ),
    "Scholz and Stephens, 1987": (
        "Scholz FW, Stephens MA (1987) K-sample Anderson–Darling tests. Journal of the American "
        "Statistical Association 82: 918–924."
    ),
    "van der Maaten and Hinton, 2008": (
        "van der Maaten L, Hinton G (2008) Visualizing data using t-SNE. Journal of Machine "
        "Learning Research 9: 2579–2605."
    ),
    "Zou and Donner, 2008": (
        "Zou GY, Donner A (2008) Construction of confidence limits about effect measures: a "
        "general approach. Statistics in Medicine 27: 1693–1702."
    ),
}


def cited_in(text: str) -> list[str]:
    """The full reference of every work whose short citation occurs in the text."""
    return [full for cited, full in REFERENCES.items() if cited in text]
