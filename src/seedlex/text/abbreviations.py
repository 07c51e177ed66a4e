"""The words that tell whether a full stop or a line break ends a sentence. They are model-written.

One set serves all languages, so it leaves out abbreviations that are everyday words in any of them.
"""

from seedlex.text.static_sets import words

# Written with a capital, these lead a name: St. Louis.
TITLES = words("""
    adm capt cdr col cpl dept dña dott dra fr ft gen gov hon hr ing lic lt maj messrs mgr mlle mme mr mrs ms mt pres
    pt rep rev rt sen sgt sig sr sra sres srta st sta ste
""")
# In any case, these lead something, which may well have a capital: vs. Spain.
LEADERS = words("""
    approx bspw bzgl bzw ca cf dhr dr e.g ee evtl ggf i.e incl inkl mevr mr mrs np prof sog st tzw ul v vgl viz vs z.b
    zzgl г им ул проф см
""")
# These lead a number: No. 5.
NUMBERED = words("abs art ch fig no nos nr núm op pág para sec tel vol")
# These may close a sentence too, and do so where a capital follows.
OTHERS = words("""
    appt apr apt assn aug ave avg bldg blvd bros co corp dec dept ecc enz esp etc excl feb fl ft govt hr hrs hwy inc
    itd itp jan jr jul jun lb lbs ltd max min mins mio misc mrd mt nov oct oz pkg pp pt qt rd sep sept sq sr std tbsp
    tsp ud uds uu usw vb yr yrs др коп млн млрд руб стр тыс
""")
# A number between one of these and a full stop is an ordinal: am 3. Mai.
BEFORE_ORDINAL = words("am beim das dem den der des die im vom zum zur")
# What follows the dot of a file's name.
NAME_ENDINGS = words("aspx csv doc docx exe gif htm html jpeg jpg js mp3 mp4 pdf php png txt xls xlsx xml zip")
# With a capital, these begin a sentence even after a title or an initial: on Main St. The room was small.
OPENERS = words("""
    a after all also and as at but for he her his how however i i'd i'll i'm i've if in it its my no not our she so
    that the their there these they this very we what when while why you aber das er es ich sie wir elle il je nous
    pero
""")
# No sentence ends with one of these, so the line after it is a wrapped one.
NEVER_LAST = words("a an and at from my of or our the their your della des du et het los une und")
# Nor does an item of a list end so.
SELDOM_LAST = words("""
    are aren't as be been but by can't couldn't didn't doesn't don't for had has have is isn't never not really so
    that to too very was wasn't were weren't with without won't wouldn't
""")
