"""Which words carry no content of their own, told without a tagger.

Modals and adverbs such as "might", "maybe" and "never" count as content: concepts such as likelihood need them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

if TYPE_CHECKING:
    from seedlex.text.corpus import Vocabulary

_LISTS = {
    "english": """
        a an the this that these those each every either neither some any no all both few several many much more most
        less least other others another such own same enough
        i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she her hers
        herself it its itself they them their theirs themselves one ones someone somebody something anyone anybody
        anything everyone everybody everything nobody nothing none
        who whom whose which what whatever whoever whichever when whenever where wherever why how there here
        about above across after against along among amongst around as at before behind below beneath beside besides
        between beyond by despite down during except for from in inside into near of off on onto out outside over per
        since than through throughout till to toward towards under underneath unlike until up upon via with within
        without
        and or but nor so yet because although though while whilst whereas if unless whether then also however
        therefore thus too very just even only again else etc not
        be am is are was were been being have has had having do does did doing done
        i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he'd he'll she'd she'll it'd it'll they're
        they've they'd they'll that'd that'll there'd there'll who'd who've 's
        isn't aren't wasn't weren't ain't hasn't haven't hadn't don't doesn't didn't can't cannot won't couldn't
        wouldn't shouldn't im ive youre theyre thats isnt arent wasnt werent hasnt havent dont doesnt didnt couldnt
        wouldnt shouldnt
        two three four five six seven eight nine ten
    """,
    "spanish": """
        el la los las lo un una unos unas al del este esta estos estas esto ese esa esos esas eso aquel aquella
        yo tú él ella ello ellos ellas nosotros usted ustedes me te se nos os le les mi mis tu tus su sus mí sí nuestro
        nuestra que qué quien quién cual cuál cuyo donde dónde cuando cuándo como cómo todo toda todos todas otro otra
        otros otras cada algo algún alguna algunos algunas nada ningún ninguna mismo misma tan tanto muy más mas menos
        a ante con contra de desde durante en entre hacia hasta para por según sin sobre tras y e o u ni pero sino
        aunque porque pues si no ya también así es son era eran fue fueron ser sido sea está están estaba estar he ha
        han has hemos había hay haber
    """,
    "french": """
        le la les un une des du de au aux ce cet cette ces ça cela celui celle je tu il elle on nous vous ils elles me
        te se lui leur leurs moi toi y en mon ma mes ton ta tes son sa ses notre nos votre vos qui que quoi dont où quel
        quelle tout toute tous toutes chaque autre autres même à dans par pour sur sous avec sans chez entre vers depuis
        avant après et ou mais donc ni car si comme quand ne pas plus très aussi est sont suis était étaient être été ai
        as a avons avez ont avait avoir c'est c'était j'ai n'est n'a qu'il qu'on d'un d'une s'est
    """,
    "german": """
        der die das den dem des ein eine einen einem einer eines kein keine dieser diese dieses diesem diesen ich du er
        sie es wir ihr mich mir dich dir sich uns euch ihm ihn ihnen man mein meine sein seine ihre unser unsere wer was
        wie wo alle alles an am auf aus bei beim bis durch für gegen in im ins mit nach ohne über um unter von vom vor
        zu zum zur zwischen und oder aber denn dass weil wenn als ob auch noch nur so sehr nicht da dann doch hier bin
        ist sind war waren habe hat haben hatte hatten wird werden wurde wurden
    """,
    "italian": """
        il lo la i gli le un uno una questo questa questi queste quello quella io tu lui lei noi voi loro mi ti si ci vi
        ne mio mia suo sua nostro che chi cui dove quando come tutto tutti ogni altro di del dello della dei degli delle
        a al allo alla ai agli alle da dal dalla in nel nella nei con su sul sulla per tra fra senza e ed o ma però
        perché se non anche più molto è sono era erano essere stato stata ho ha hanno abbiamo avere
    """,
    "portuguese": """
        o a os as um uma uns umas este esta isto esse essa isso aquele aquela eu tu ele ela nós eles elas você me te se
        lhe meu minha seu sua seus suas nosso que quem qual onde quando como todo toda todos tudo outro outra cada de do
        da dos das em no na nos nas ao aos à às por pelo pela para com sem sobre entre até e ou mas nem porque pois não
        também já mais muito é são era foi foram ser está estão estava tem têm tinha ter há
    """,
    "dutch": """
        de het een deze die dit dat ik je jij u hij zij ze we wij jullie me mij hem haar ons hen hun zich mijn zijn onze
        wie wat waar hoe alle alles geen aan bij door in met na naar om onder op over te tegen tot uit van voor zonder
        en of maar want omdat als dan ook nog al zo er hier daar niet ben is was waren heb heeft hebben had wordt worden
        werd
    """,
}
FUNCTION_WORDS = {language: frozenset(words.split()) for language, words in _LISTS.items()}

_LEAST_SHARE = 0.1


def _uses(vocabulary: Vocabulary, words: frozenset[str]) -> int:
    return sum(int(vocabulary.counts[vocabulary.index[word]]) for word in words if word in vocabulary.index)


def language(vocabulary: Vocabulary) -> str | None:
    """The key of `FUNCTION_WORDS` that covers most of the corpus, or None if none covers a tenth of its words."""
    best = max(FUNCTION_WORDS, key=lambda name: _uses(vocabulary, FUNCTION_WORDS[name]))
    covered = _uses(vocabulary, FUNCTION_WORDS[best])
    return best if covered >= _LEAST_SHARE * vocabulary.counts[vocabulary.is_word].sum() else None


def function_words(vocabulary: Vocabulary) -> frozenset[str]:
    """The function words of the corpus's language, or of English if that is not known."""
    return FUNCTION_WORDS[language(vocabulary) or "english"]


def is_content(vocabulary: Vocabulary) -> NDArray[np.bool_]:
    """For each token id, whether it is a content word: no function word, number or lone Latin letter."""
    token = pl.Series(vocabulary.tokens, dtype=pl.String)
    empty = token.is_in(list(function_words(vocabulary))) | token.str.contains(r"^(\d|[a-z]$)")
    return np.asarray(vocabulary.is_word & (token.str.contains(r"\p{L}") & ~empty).to_numpy())
