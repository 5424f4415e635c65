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
    "CLSI, 2010": (
        "CLSI (2010) Defining, Establishing, and Verifying Reference Intervals in the Clinical "
        "Laboratory; Approved Guideline, third edition (EP28-A3c). Wayne, PA: Clinical and "
        "Laboratory Standards Institute."
    ),
    "Derrible and Ahmad, 2015": CITATION,
    "Eilers and Marx, 1996": (
        "Eilers PHC, Marx BD (1996) Flexible smoothing with B-splines and penalties. Statistical "
        "Science 11: 89–121."
    ),
    "Geyer, 1992": (
        "Geyer CJ (1992) Practical Markov chain Monte Carlo. Statistical Science 7: 473–483."
    ),
    "Hartigan and Hartigan, 1985": (
        "Hartigan JA, Hartigan PM (1985) The dip test of unimodality. The Annals of Statistics "
        "13: 70–84."
    ),
    "Holm, 1979": (
        "Holm S (1979) A simple sequentially rejective multiple test procedure. Scandinavian "
        "Journal of Statistics 6: 65–70."
    ),
    "Kaplan and Meier, 1958": (
        "Kaplan EL, Meier P (1958) Nonparametric estimation from incomplete observations. Journal"
        " of the American Statistical Association 53: 457–481."
    ),
    "Korn and Graubard, 1998": (
        "Korn EL, Graubard BI (1998) Confidence intervals for proportions with small expected "
        "number of positive counts estimated from survey data. Survey Methodology 24: 193–201."
    ),
    "McLachlan and Jones, 1988": (
        "McLachlan GJ, Jones PN (1988) Fitting mixture models to grouped and truncated data via "
        "the EM algorithm. Biometrics 44: 571–578."
    ),
    "Pedregosa et al., 2011": (
        "Pedregosa F, Varoquaux G, Gramfort A, et al. (2011) Scikit-learn: machine learning in "
        "Python. Journal of Machine Learning Research 12: 2825–2830."
    ),
    "Scholz and Stephens, 1987": (
        "Scholz FW, Stephens MA (1987) K-sample Anderson–Darling tests. Journal of the American "
        "Statistical Association 82: 918–924."
    ),
    "Schwarz, 1978": (
        "Schwarz G (1978) Estimating the dimension of a model. The Annals of Statistics 6: 461–464."
    ),
    "Scott and Knott, 1974": (
        "Scott AJ, Knott M (1974) A cluster analysis method for grouping means in the analysis of "
        "variance. Biometrics 30: 507–512."
    ),
    "Shapiro and Wilk, 1965": (
        "Shapiro SS, Wilk MB (1965) An analysis of variance test for normality (complete "
        "samples). Biometrika 52: 591–611."
    ),
    "Siegmund, 1988": (
        "Siegmund D (1988) Confidence sets in change-point problems. International Statistical "
        "Review 56: 31–48."
    ),
    "Turnbull, 1974": (
        "Turnbull BW (1974) Nonparametric estimation of a survivorship function with doubly "
        "censored data. Journal of the American Statistical Association 69: 169–173."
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
