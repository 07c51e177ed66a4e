"""Concepts with people's codes, on which `learn` is fitted and judged. All seeds and drafts are model-written."""

import gzip
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import polars as pl

from seedlex import Learner, Lexicon, Matcher
from seedlex.evidence.encoder import MULTILINGUAL_MODEL
from seedlex.evidence.vectors import Vectors, load_vectors
from seedlex.language import ENGLISH
from seedlex.learning.seeds import PRESETS

SPEECHES, REDDIT, EVENTS = "coded/state_of_the_union", "coded/goemotions", "coded/envent"
MANIFESTOS, ABUSE, PRODUCTS = "coded/uk_manifestos", "corpora/abusive_tweets", "corpora/amazon_products"
GERMAN, SPANISH, ARABIC = "coded/tweets_de", "coded/tweets_es", "coded/tweets_ar"
RESTAURANTS, LAPTOPS = "coded/semeval14_restaurants_polarity", "coded/semeval14_laptops_polarity"
AIRLINES, GERMAN_POLITICS = "coded/airline_tweets", "coded/offence_de"
EXAMPLES = "examples"  # this project's own reviews
PARAGRAPHS, YELP = "paragraphs", "corpora/yelp"
MOST_TEXTS = {ABUSE: 8000, PRODUCTS: 3000, YELP: 8000}
PARAGRAPH_SENTENCES = 6
SAMPLE = ", sample of "  # after a corpus's name, and before a number of texts
DEV = ", dev"  # after a corpus's name: a random half, as the other is kept for testing
CODED_AS = ", coded as "  # and before the names of categories
THINNED = ", thinned"  # after a task's name: its corpus, in which its categories are made rare
THINNING = 12  # one in so many of their texts stays
# Ways to read a corpus, beside the default:
UNREAD = "unread"  # a passage is the mean of its terms, as in a large corpus
MULTILINGUAL = "multilingual"
DRAWN_FROM = 8  # a draft's first terms, which are its most typical
TOPICS = {
    "foreign": ["International Affairs"],
    "government": ["Government Operations"],
    "welfare": ["Social Welfare"],
    "business": ["Domestic Commerce"],
    "lands": ["Public Lands"],
    "labour": ["Labor"],
    "technology": ["Technology"],
    "transport": ["Transportation"],
    "abroad": ["International Affairs", "Defense", "Foreign Trade"],
    "social": ["Health", "Education", "Social Welfare", "Housing"],
}
FEELINGS = {
    "approving": "admiration amusement approval caring desire excitement gratitude joy love optimism pride relief",
    "hostile": "anger annoyance disapproval disgust",
}


@cache
def table(data: Path, corpus: str) -> pl.DataFrame:
    if corpus.endswith(DEV):
        whole = table(data, corpus.removesuffix(DEV))
        order = list(range(len(whole)))
        random.Random(0).shuffle(order)
        return whole[order[: len(order) // 2]]
    whole, _, size = corpus.partition(SAMPLE)
    if size:
        return table(data, whole).sample(int(size), seed=0)
    if corpus.endswith(THINNED):
        task = FITTED[corpus.removesuffix(THINNED)]
        belongs = pl.any_horizontal(map(task.truth, task.seeds))
        return table(data, task.corpus).filter(~belongs | (pl.int_range(pl.len()).shuffle(0) % THINNING == 0))
    whole, _, names = corpus.partition(CODED_AS)
    if names:
        return table(data, whole).filter(
            pl.any_horizontal(map(topic if whole == SPEECHES else labelled, names.split()))
        )
    if corpus == EXAMPLES:
        return pl.read_csv(Path(__file__).parents[1] / "examples" / "reviews.csv")
    if corpus == PARAGRAPHS:  # Longer texts: runs of the speeches' sentences.
        runs = table(data, SPEECHES).group_by(pl.int_range(pl.len()) // PARAGRAPH_SENTENCES, maintain_order=True)
        return runs.agg(pl.col("text").str.join(" "), "topic").select("text", "topic")
    with gzip.open(data / f"{corpus}.jsonl.gz") as file:
        return pl.read_ndjson(file.read(), infer_schema_length=None).slice(0, MOST_TEXTS.get(corpus))


@cache
def _shared_vectors(model: str | None, english: bool) -> Vectors:
    """A copy of the models for each corpus would not fit in memory."""
    return load_vectors(model, None, english=english)


@cache
def learner(data: Path, corpus: str, way: str = "") -> Learner:
    if way == UNREAD:
        materials = learner(data, corpus).materials
        return Learner(materials.corpus, vectors=replace(materials.vectors, reader=None))
    materials = Learner(table(data, corpus)["text"]).materials
    model = MULTILINGUAL_MODEL if way == MULTILINGUAL else None
    return Learner(materials.corpus, vectors=_shared_vectors(model, materials.language.code == ENGLISH))


def _terms(listed: str) -> dict[str, list[str]]:
    parts = (part.split(":") for part in listed.split(";"))
    return {name.strip(): [term.replace("_", " ") for term in terms.split()] for name, terms in parts}


@dataclass(frozen=True)
class Task:
    corpus: str
    listed: str
    """Categories are parted by `;`, and `_` joins the words of a phrase. Or the name of a preset."""
    truth: Callable[[str], pl.Expr] | None = None
    """From a category's name: whether a text was coded as it."""
    draft: str = ""
    """A whole dictionary for the same categories, written without seeing a text."""
    way: str = ""

    @property
    def seeds(self) -> dict[str, list[str]] | str:
        return self.listed if self.listed in PRESETS else _terms(self.listed)

    @property
    def drafted(self) -> "Task":
        return Task(self.corpus, self.draft, self.truth)

    def only(self, *names: str) -> "Task":
        parts = [part for part in self.listed.split(";") if part.split(":")[0].strip() in names]
        return Task(self.corpus, ";".join(parts), self.truth)

    def sampled(self, texts: int) -> "Task":
        return Task(f"{self.corpus}{SAMPLE}{texts}", self.listed, self.truth)

    def exhaustive(self, *names: str) -> "Task":
        """Some categories, on only the texts that belong to one of them."""
        return replace(self.only(*names), corpus=f"{self.corpus}{CODED_AS}{' '.join(names)}")

    def drawn(self, categories: int, seed: int) -> "Task":
        """Some of the categories, each with a few terms of its draft."""
        chance, drafts = random.Random(seed), self.drafted.seeds
        parts = []
        for name in chance.sample(list(drafts), categories):
            terms = chance.sample(drafts[name][:DRAWN_FROM], chance.randint(3, 5))
            parts.append(f"{name}: {' '.join(term.replace(' ', '_') for term in terms)}")
        return Task(self.corpus, ";".join(parts), self.truth)

    def codes(self, data: Path) -> pl.DataFrame:
        return table(data, self.corpus).select(self.truth(name).alias(name) for name in self.seeds)


@dataclass(frozen=True)
class Scale:
    corpus: str
    listed: str
    value: pl.Expr
    way: str = ""

    @property
    def seeds(self) -> dict[str, dict[str, list[str]]]:
        return {"scale": _terms(self.listed)}


def labelled(name: str) -> pl.Expr:
    names = FEELINGS.get(name, name).split()
    return pl.col("labels").list.eval(pl.element().is_in(names)).list.any()


def topic(name: str) -> pl.Expr:
    return pl.col("topic").is_in(TOPICS[name])


def main_topic(name: str) -> pl.Expr:
    return pl.col("topic").list.eval(pl.element().is_in(TOPICS[name])).list.mean() >= 0.5


def tone(name: str) -> pl.Expr:
    return pl.col("value") == {"positive": 1, "negative": -1}[name]


def opinion(name: str) -> pl.Expr:
    return pl.col("aspects").list.eval(pl.element().list.last() == name).list.any()


POLICY = Task(
    SPEECHES,
    "foreign: diplomacy allies treaty united_nations; government: bureaucracy agencies civil_service postal; "
    "welfare: welfare poverty social_security poor; business: small_business banks antitrust consumers; "
    "lands: parks forests rivers reclamation",
    topic,
    """foreign: diplomat* diplomacy allies alliance* treaty treaties united_nations foreign_policy foreign_aid
    ambassador* soviet* europe* asia* africa* middle_east china peace nations international world abroad human_rights
    negotiat* summit terroris* embassy sanctions communis* latin_america israel free_world overseas;
    government: bureaucra* agencies agency civil_service postal post_office federal_employees reorganization red_tape
    waste efficiency lobbyist* campaign_finance earmarks executive_branch commission procurement census election*
    ethics paperwork department* federal_government public_service appointments;
    welfare: welfare poverty social_security poor needy food_stamps hunger hungry elderly disabled disabilities
    assistance benefits safety_net charit* low_income retire* dependency public_assistance senior_citizens nutrition
    volunteer* old_age pension*;
    business: small_business* bank* antitrust consumer* monopol* competition corporat* wall_street securities credit
    loans bankruptcy insurance merger* entrepreneur* financial regulation* investors disaster_relief patents commerce;
    lands: parks forest* rivers reclamation public_lands wilderness indian* native_american* irrigation dams
    flood_control water_resources timber territories recreation natural_resources grazing monuments basin""",
)
COMMENTS = Task(
    REDDIT,
    "love: love adore beloved; optimism: hope hopefully optimistic; curiosity: curious wonder interested; "
    "disappointment: disappointed disappointing letdown; caring: take_care support hugs; "
    "annoyance: annoying irritating stupid; approval: agree exactly correct; nervousness: nervous anxious anxiety; "
    "realization: realized noticed forgot",
    labelled,
    """love: love loved loves loving adore* beloved favorite favourite fond crush sweetheart darling cherish*
    affection* heart romantic lovely in_love;
    optimism: hope hopes hoping hopeful* optimis* good_luck confident looking_forward will_be_fine get_better wish
    promising someday believe faith positive;
    curiosity: curious curiosity wonder* interest* intrigu* how_come what_if anyone_know question explain tell_me
    source why;
    disappointment: disappoint* letdown let_down unfortunate* bummer sucks shame too_bad upset failed ruined missed
    lost underwhelming waste sigh;
    caring: take_care support* hugs be_careful stay_safe stay_strong feel_better bless help don't_worry here_for_you
    praying prayers comfort care hang_in_there;
    annoyance: annoy* irritat* stupid dumb frustrat* ugh damn ridiculous idiot* tired_of sick_of bother* obnoxious
    pissed seriously whatever;
    approval: agree* exactly correct right true yes yeah yep indeed absolutely fair good_point makes_sense approve
    definitely;
    nervousness: nervous anxious anxiety worr* uneasy stress* tense panic* jittery on_edge paranoid;
    realization: realiz* realis* noticed forgot figured_out turns_out didn't_know now_i_see dawned learned understand
    aware""",
)
MEMORIES = Task(
    EVENTS,
    "joy: happy joyful delighted; relief: relieved relief finally; surprise: surprised unexpected shocked; "
    "fear: afraid scared frightened; disgust: disgusted gross vomit; pride: proud achievement graduated; "
    "anger: angry furious annoyed; sadness: sad died grief; shame: ashamed embarrassed; guilt: guilty regret fault; "
    "boredom: bored boring dull; trust: trust rely confide",
    labelled,
    """joy: happy joy* delight* glad pleased wonderful fun celebrat* holiday wedding birth born love* enjoy*;
    relief: relie* finally at_last all_clear negative safe passed finished okay managed phew;
    surprise: surpris* unexpected* shock* suddenly astonish* amazed out_of_the_blue won;
    fear: afraid scar* frighten* fear* terrif* panic* danger* accident crash dark threat* anxious;
    disgust: disgust* gross vomit* smell* dirty filthy rotten mould* spit poo revolting sick;
    pride: proud pride achiev* graduat* award promot* degree won accomplish* succe*;
    anger: angry anger* furious annoy* mad rage* rude unfair shout* stole argu* irritat*;
    sadness: sad* died death grief cry* cried funeral passed_away lost miss* heartbr*;
    shame: ashamed shame* embarrass* humiliat* failed drunk caught;
    guilt: guilt* regret* fault sorry lied forgot cheated apolog* should_have;
    boredom: bore* boring dull nothing_to_do waiting tedious monoton* lockdown repetitive;
    trust: trust* rely relied confid* secret honest depend* loyal* support*""",
)
COARSE_TOPICS = "abroad: war treaty allies troops; social: schools hospitals poverty pensions"

FITTED = {
    "Policy": POLICY,
    "Policy, draft": POLICY.drafted,
    "Foreign affairs": Task(SPEECHES, "foreign: peace nations soviet foreign_aid", topic),
    "Welfare": Task(SPEECHES, "welfare: welfare food_stamps elderly", topic),
    "Public lands": Task(SPEECHES, "lands: parks forests wilderness", topic),
    "Business, government": Task(SPEECHES, "business: banks small_business; government: bureaucracy postal", topic),
    "Paragraphs, narrow": Task(
        PARAGRAPHS, "business: banks antitrust small_business; lands: parks forests", main_topic
    ),
    "Nervousness, caring": Task(REDDIT, "nervousness: nervous anxious worried; caring: take_care hugs", labelled),
    "Optimism": Task(REDDIT, "optimism: hope hopefully optimistic", labelled),
    "Boredom": Task(EVENTS, "boredom: bored boring tedious", labelled),
    "Guilt, pride": Task(EVENTS, "guilt: guilty regret fault; pride: proud achievement", labelled),
    "Coarse topics": Task(SPEECHES, COARSE_TOPICS, topic),
    "Paragraphs": Task(PARAGRAPHS, "foreign: diplomacy allies treaty; welfare: welfare poverty elderly", main_topic),
    "Paragraphs, coarse": Task(PARAGRAPHS, COARSE_TOPICS, main_topic),
    "Economy": Task(MANIFESTOS, "economy: economy tax jobs business", lambda _: pl.col("position").is_not_null()),
    "Comments": COMMENTS,
    "Comments, draft": COMMENTS.drafted,
    "Love": Task(REDDIT, "love: love lovely favorite", labelled),
    "Comments, coarse": Task(
        REDDIT, "approving: wonderful thankful delighted lovely; hostile: idiot disgusting pathetic moron", labelled
    ),
    "Memories": MEMORIES,
    "Memories, draft": MEMORIES.drafted,
    "Fear, disgust": Task(
        EVENTS, "fear: fear terrified danger panic; disgust: disgust disgusting smell dirty", labelled
    ),
    "Violation": Task(EVENTS, "violation: rude unfair stole cheated", lambda _: pl.col("social_norms") >= 4),
    "Pleasantness": Task(
        EVENTS,
        "pleasant: wonderful lovely enjoyed; unpleasant: horrible upset painful",
        lambda name: pl.col(f"{name}ness") >= 4,
    ),
    "German": Task(GERMAN, "positive: freue prima lieb klasse; negative: hasse nervt leider mist", tone),
    "German, negative": Task(GERMAN, "negative: ekelhaft furchtbar kotzen ätzend blöd", tone),
    "Spanish": Task(SPANISH, "positive: feliz genial gracias bonito; negative: triste odio peor mierda", tone),
    "Spanish, negative": Task(SPANISH, "negative: asco horrible pena imbécil", tone),
    "Restaurants": Task(
        RESTAURANTS, "positive: delicious great friendly excellent; negative: rude bland overpriced terrible", opinion
    ),
    "Restaurants, negative": Task(RESTAURANTS, "negative: awful disappointing mediocre slow", opinion),
    "Hate": Task(ABUSE, "hate: faggot nigger fag racist", lambda _: pl.col("label") == "hate"),
    "Offence": Task(ABUSE, "offensive: bitch fuck asshole slut", lambda _: pl.col("label") != "neither"),
    "Offence, rare seeds": Task(ABUSE, "offensive: whore cunt idiot bastard", lambda _: pl.col("label") != "neither"),
    "Electronics": Task(
        PRODUCTS, "electronics: cable computer battery speakers", lambda name: pl.col("domain") == name
    ),
    "Bad visits": Task(YELP, "bad: terrible rude disgusting worst", lambda _: pl.col("rating") <= 2),
    "Policy, part of the draft": POLICY.drafted.only("welfare", "lands"),
    "Foreign affairs, draft": POLICY.drafted.only("foreign"),
    "Business, draft": POLICY.drafted.only("business"),
    "Comments, part of the draft": COMMENTS.drafted.only("optimism", "curiosity", "disappointment"),
    "Love, caring, draft": COMMENTS.drafted.only("love", "caring"),
    "Annoyance, draft": COMMENTS.drafted.only("annoyance"),
    "Memories, part of the draft": MEMORIES.drafted.only("fear", "pride", "guilt"),
    "Restaurants, draft": Task(
        RESTAURANTS,
        """positive: delicious great friendly excellent good amazing tasty fresh best love* wonderful nice attentive
        perfect* recommend* fantastic cozy reasonable superb outstanding enjoy* awesome;
        negative: rude bland overpriced terrible bad awful slow worst disappoint* mediocre cold horrible greasy dry
        soggy tasteless dirty noisy poor stale expensive""",
        opinion,
    ),
    "German, draft": Task(
        GERMAN,
        """positive: gut* schön* toll* super danke freu* lieb* prima klasse geil* genial* spaß glück* wunderbar*
        perfekt* beste* cool gern* herrlich*;
        negative: schlecht* hass* nerv* leider mist scheiß* traurig* schlimm* dumm* blöd* ärger* schade furchtbar*
        angst kotz* wütend peinlich* ekel*""",
        tone,
    ),
    "Electronics, draft": Task(
        PRODUCTS,
        """electronics: cable* computer* batter* speaker* headphone* usb laptop* camera* tv screen* mouse keyboard*
        wireless software printer* radio dvd ipod mp3 router* charger* audio monitor* remote""",
        lambda name: pl.col("domain") == name,
    ),
}
SMALL = {
    "Coarse topics": 300,
    "Policy": 1500,
    "Economy": 200,
    "Comments, coarse": 600,
    "Fear, disgust": 500,
    "Pleasantness": 250,
    "Spanish": 300,
    "Restaurants": 400,
    "Public lands": 1500,
    "Guilt, pride": 300,
    "Offence": 300,
    "Electronics": 200,
    "Bad visits": 150,
    "Foreign affairs": 300,
    "Welfare": 600,
    "Policy, draft": 400,
    "Comments": 1000,
    "Love": 300,
    "Optimism": 500,
    "Memories": 400,
    "Boredom": 250,
    "Hate": 300,
    "Restaurants, negative": 250,
}
FITTED |= {f"{name}, small": FITTED[name].sampled(texts) for name, texts in SMALL.items()}
FITTED |= {
    "Policy, exhaustive": POLICY.exhaustive("foreign", "government", "welfare", "business"),
    "Policy, exhaustive draft": POLICY.drafted.exhaustive("government", "welfare", "business", "lands"),
    "Comments, exhaustive": COMMENTS.exhaustive("love", "annoyance", "curiosity", "disappointment", "caring"),
    "Comments, exhaustive draft": COMMENTS.drafted.exhaustive("approval", "optimism", "realization"),
    "Memories, exhaustive": MEMORIES.exhaustive("pride", "guilt", "fear", "disgust"),
    "Memories, three": MEMORIES.exhaustive("relief", "boredom", "trust"),
}
MADE_RARE = (
    "Foreign affairs; Foreign affairs, draft; Coarse topics; Economy; Boredom; Fear, disgust; Violation; "
    "Spanish, negative; German, negative; Restaurants, negative; Offence; Offence, rare seeds; Electronics; Bad visits"
)
FITTED |= {name + THINNED: replace(FITTED[name], corpus=name + THINNED) for name in MADE_RARE.split("; ")}
DRAWN = {
    f"{name}, draw {seed}": FITTED[name].drawn(categories, seed)
    for name in ("Policy", "Comments", "Memories")
    for seed, categories in enumerate((1, 1, 1, 2, 2, 3, 5))
}
# Without these, the kind of vector would stand in for how common the categories of its few corpora happen to be.
OTHER_WAYS = {
    UNREAD: "Policy; Policy, draft; Foreign affairs; Welfare; Coarse topics; Paragraphs; Economy; Comments; Love; "
    "Optimism; Comments, coarse; Memories; Memories, draft; Pleasantness; German; Spanish, negative; Restaurants; "
    "Hate; Offence; Electronics",
    MULTILINGUAL: "Policy; Policy, draft; Foreign affairs; Welfare; Public lands; Coarse topics; Memories; Boredom; "
    "Guilt, pride; Violation; Pleasantness",
}
FITTED |= DRAWN | {
    f"{name}, {way}": replace(FITTED[name], way=way) for way, names in OTHER_WAYS.items() for name in names.split("; ")
}
"""The coefficients are fitted on these."""

SIDE_SEEDS = 4


def side_topics(corpus: str, dictionary: str) -> dict[str, Task]:
    """A task for each category. Its first terms are the seeds, and a text belongs if it uses any of its terms."""
    terms = _terms(dictionary)

    def mentions(name: str) -> pl.Expr:
        matcher = Matcher(Lexicon.from_terms({name: terms[name]}))
        return pl.col("text").map_batches(lambda texts: matcher.score(texts)[name] > 0, pl.Boolean)

    parts = [part.split()[: SIDE_SEEDS + 1] for part in dictionary.split(";")]
    return {f"{corpus}, {part[0][:-1]}": Task(corpus, " ".join(part), mentions) for part in parts}


SIDE_TOPICS = (
    side_topics(
        YELP,
        """law: lawyer attorney lawsuit jury lawyers attorneys legal sue sued courthouse illegal police cops;
        pets: dog puppy vet pets dogs pet cat cats puppies kitten veterinarian groomer leash pup pooch;
        beer: beer brewery ale lager beers brew brews ipa stout pint pints microbrew* hefeweizen porter on_tap;
        cars: mechanic tires dealership brakes oil_change tire engine vehicle car_wash dealer mechanics transmission;
        medicine: doctor hospital dentist nurse doctors dr patients clinic dental surgery medical physician pharmacy;
        weather: rain sunny weather storm rainy raining windy monsoon snow humid breeze""",
    )
    | side_topics(
        PRODUCTS,
        """family: daughter son kids grandchildren children child grandson granddaughter baby toddler kid;
        shipping: shipping delivery arrived package shipped delivered shipment ups fedex packaging""",
    )
    | side_topics(
        REDDIT,
        """religion: church religion bible jesus religious christian* muslim* islam* atheis* catholic* mormon* priest;
        food: pizza cheese dinner recipe food eat eating cook* meat burger* chicken delicious lunch breakfast;
        money: money tax salary dollars taxes pay paid paying cash income wage* debt rent price afford expensive""",
    )
    | side_topics(
        EVENTS,
        """school: exam teacher university school exams college lecture* student* grade* dissertation class degree;
        religion: church god prayer priest pray* religio* bible mosque""",
    )
    | side_topics(
        RESTAURANTS,
        """price: price expensive cheap bill prices priced pricey overpriced inexpensive cost* money value affordable;
        drinks: wine drinks beer cocktails drink wines sake martini* margarita* cocktail bottle bar bartender*;
        staff: waiter service staff waitress waiters server* waitstaff manager host* owner* served attentive""",
    )
    | side_topics(SPEECHES, "sport: football baseball coach athletes sports olympic* athlete basketball")
    | side_topics(
        GERMAN,
        """medizin: arzt krankenhaus krank schmerzen ärzt* *arzt *schmerz* gesund* medizin* grippe fieber erkält*;
        fußball: fußball bundesliga tor spieler fussball bvb bayern schalke trainer stadion fc dfb elfmeter wm;
        wetter: wetter regen sonne schnee regnet kalt sturm gewitter hitze sonnig* *wetter""",
    )
    | side_topics(
        SPANISH,
        """fútbol: fútbol gol partido liga futbol goles barça atleti jugador* equipo champions estadio fifa*;
        estudios: examen clase estudiar universidad exámenes examenes clases estudi* profesor* colegio uni insti;
        salud: médico hospital dolor enfermo medico enferm* fiebre gripe duele resfri* salud dentista""",
    )
)
IN_SMALL_SAMPLES = {"beer": 200, "pets": 300, "family": 300, "shipping": 150, "school": 200, "money": 600}
IN_SMALL_SAMPLES |= {"price": 250, "drinks": 250, "staff": 250, "estudios": 600, "fußball": 1000}
SIDE_TOPICS |= {
    f"{name}, small": task.sampled(IN_SMALL_SAMPLES[category])
    for name, task in SIDE_TOPICS.items()
    for category in task.seeds
    if category in IN_SMALL_SAMPLES
} | {
    f"{name}, {UNREAD}": replace(task, way=UNREAD)
    for name, task in SIDE_TOPICS.items()
    if task.corpus in (REDDIT, PRODUCTS, SPANISH)
}
"""Topics that their corpus is not about. Nobody coded these, so they only help to fit how common a category is."""

SCALES = {
    "Restaurants": Scale(
        RESTAURANTS,
        "positive: good great delicious; negative: bad awful rude",
        pl.when(pl.col("aspects").list.len() > 0).then(opinion("positive").cast(int) - opinion("negative").cast(int)),
    ),
    "German": Scale(GERMAN, FITTED["German"].listed, pl.col("value")),
    "Spanish": Scale(SPANISH, "positive: feliz gracias bonito; negative: triste odio peor", pl.col("value")),
    "Pleasantness": Scale(
        EVENTS, "positive: happy lovely proud; negative: sad horrible upset", -pl.col("unpleasantness")
    ),
    "Right, left": Scale(
        MANIFESTOS,
        "right: private taxpayers incentives entrepreneurs bureaucracy ownership; "
        "left: workers fairness equality nationalisation unemployed low_pay",
        pl.col("position"),
    ),
    "Stars": Scale(YELP, "positive: nice amazing fresh; negative: rude bland worst", pl.col("rating")),
}
"""The design of dimensions was chosen on these."""

UNCODED = {
    "German tweets": Task(
        GERMAN_POLITICS,
        "migration: flüchtlinge asyl einwanderung abschiebung; medien: presse zeitung fernsehen journalisten; "
        "gewalt: mord messer angriff gewalt",
    ),
    "German praise": Task(GERMAN_POLITICS, "lob: danke großartig respekt bravo"),
    "Flights": Task(
        AIRLINES, "luggage: bag luggage suitcase; delay: delayed late waiting; praise: thanks great awesome"
    ),
    "Flight complaints": Task(AIRLINES, "complaint: terrible worst rude unacceptable"),
    "Values": Task(MANIFESTOS, "fairness: fair equality justice; security: security protect safe"),
    "Emotion dimensions": Task(EVENTS, "occ"),
    "Comments, dimensions": Task(REDDIT, "occ"),
    "Flights, tone": Task(AIRLINES, "sentiment"),
    "Examples": Task(
        EXAMPLES, "meal: dinner chef pasta; stay: suite pillows reception; gadget: battery screen charger"
    ),
    "Examples, one topic": Task(EXAMPLES, "eating: restaurant waitress dessert"),
    "Examples, tone": Task(EXAMPLES, "praise: excellent lovely friendly; blame: awful dirty rude"),
}
"""Only their terms are labelled."""

# In no fit. Their seeds cover little of the concept, so they show what codes add.
HARD = {
    "Stance": Task(
        f"coded/fomc{DEV}", "hawkish: tighten raise overheating inflationary; dovish: ease cut weak stimulus", labelled
    ),
    "Offence": Task(GERMAN_POLITICS + DEV, "abusive: idioten dumm dreck gesindel", labelled),
}
HELD_OUT = {
    "Work, technology, transport": Task(
        SPEECHES,
        "labour: workers wages unions job_training; technology: science research space computers; "
        "transport: highways railroads airports transportation",
        topic,
        """labour: worker* wage* minimum_wage union* labor job_training training employer* employee* workforce
        workplace collective_bargaining strike* unemployment_insurance unemployment_compensation pension* retraining
        apprentice* overtime child_care family_leave jobs employment working_families retirement;
        technology: science* scientific scientist* research space nasa satellite* moon astronaut* computer* internet
        technolog* broadband telecommunication* innovation* high_tech laborator* broadcast* superconduct* exploration;
        transport: highway* railroad* rail airport* transport* roads bridges aviation airline* transit infrastructure
        shipping merchant_marine ports waterway* trucking traffic interstate seaway airways""",
    ),
    "Desire, shame, excitement, confusion": Task(
        REDDIT,
        "desire: wish want crave; embarrassment: embarrassed awkward ashamed; excitement: excited exciting can't_wait; "
        "confusion: confused confusing don't_understand",
        labelled,
        """desire: wish wished wishing want wanted wanna crave* craving desire* need would_love dream* long_for
        if_only eager gimme;
        embarrassment: embarrass* awkward* ashamed shame shameful humiliat* cringe* mortif* blush* oops facepalm
        uncomfortable;
        excitement: excit* can't_wait cant_wait thrill* hyped stoked pumped yay woo* looking_forward omg wow
        interesting finally;
        confusion: confus* don't_understand don't_get not_sure no_idea unsure puzzl* baffl* huh doubt* idk don't_know
        unclear makes_no_sense what_do_you_mean""",
    ),
    "Laptops": Task(
        LAPTOPS,
        "positive: great fast easy love; negative: slow broken problem terrible",
        opinion,
        """positive: great fast easy love* good excellent amazing awesome perfect* best nice fantastic wonderful
        light lightweight quick* reliable sleek beautiful happy pleased recommend* smooth* powerful solid durable
        enjoy* impress* superb user_friendly affordable;
        negative: slow broke* problem* terrible bad horrible awful worst poor* crash* freez* froze issue* defect* fail*
        died dead hate annoying disappoint* overheat* loud heavy expensive useless junk frustrat* stopped_working
        error* difficult replace* returned""",
    ),
    "Arabic": Task(
        ARABIC,
        "positive: جميل رائع الحب سعيد; negative: قتل سيء الظلم حزين",
        tone,
        """positive: جميل* رائع* الحب حب سعيد* سعادة السعادة الخير خير ممتاز* شكرا مبروك أفضل افضل احلى نجاح فرح*
        الحمد أحب احب عظيم* الأمل الامل السلام ابداع مميز* ❤ 😍;
        negative: قتل سيء سيئ* الظلم ظلم حزين* حزن فشل فاشل* الإرهاب الارهاب إرهاب* ارهاب* حرب الحرب دمار كذب فساد
        الفساد جريمة جرائم مجرم* قصف كارثة خيانة خائن* غبي* حقير* أزمة ازمة للأسف""",
    ),
    "Kitchen": Task(
        PRODUCTS,
        "kitchen: cooking pan knife coffee",
        lambda name: pl.col("domain") == name,
        """kitchen: cook* pan pans knife knives coffee kitchen* pot pots bak* oven stove blender toaster kettle mixer
        dishwasher dishes plates bowl* spoon* fork* skillet grill* fry* boil* recipe* food tea stainless nonstick
        utensil* microwave chop* slic* espresso towels sheets vacuum""",
    ),
}
"""Run only for the final figures."""
