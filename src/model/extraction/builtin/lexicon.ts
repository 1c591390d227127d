const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/))
const names = (list: string): ReadonlySet<string> => new Set(list.split(/,\s*/))

/** A value ends before one of these, and never begins with one. */
export const BOUNDARIES = words(`i i'm im i've ive i'd i'll we we're you he she it it's they me my
  your our his her its their him them us this that these those there here a an the and but or so
  because cause cos since though although while when where which who what whats what's how why if
  as at by for from in into near of off on out over to with without about after before until than
  like not no is are was were am be been do does did can could should would will have has had need
  now today yesterday tonight tomorrow recently currently nowadays lately still too also again
  anymore any last next ago just very really quite more most much please pls btw tbh lol haha ok
  okay fyi actually anyway honestly either already right permanently completely full part always
  myself itself some all every both never ever then thanks n w u ur`)

/** Lower-case words that can occur inside a proper name. */
export const PARTICLES = words(`de del della di da do dos das du la le les el al van von der den
  bin ibn upon am sur of &`)

/** Lower-case words that can follow "live in", "work at" or "call me", but are not a place, a company or a name. */
export const COMMON_NOUNS =
  words(`fear hope denial sin peace pain poverty luxury comfort chaos terror
  dread shame harmony silence constant perpetual total complete utter eternal abject reality fantasy
  hell limbo squalor debt regret isolation town city country downtown student shared rented temporary
  public social rural urban suburbs suburbia housing halls dorms meetings spreadsheets email terminal
  sweatpants leggings hoodies jeans pajamas pyjamas home night nights dawn noon midnight work school
  college university uni free peanuts tips money cash fun hours days weeks months years weekends half
  minimum times scale speed pace full high low several various different multiple two three four five
  one someone somebody anyone nobody people clients others myself another other reception desk plan
  step chapter page level stage phase later back soon asap sometime maybe crazy mad old silly stupid
  paranoid naive lazy picky biased weird cynical skeptical sceptical old-fashioned anytime whenever
  ages decades whatever anything sir madam names mud wrong spelled spelt misspelled missing listed showing hard
  long short common unusual pronounced early late`)

/** Capitalised words that are neither a place to live nor a person's name. */
export const OTHER_NAMES =
  words(`linux windows mac macos ubuntu debian arch fedora android ios iphone
  excel word outlook gmail slack teams zoom discord notion obsidian jira figma photoshop vim neovim
  emacs vs vscode visual intellij xcode chrome firefox safari git github gitlab docker kubernetes aws
  azure google apple microsoft amazon postgres mysql sqlite mongo python rust go java javascript
  typescript react vue angular svelte node ruby kotlin swift spotify netflix youtube twitter reddit
  instagram kindle tiktok minecraft skyrim narnia hogwarts mordor wonderland neverland la-la monday tuesday
  wednesday thursday friday saturday sunday january february march september october november
  december christmas asap later back tomorrow today tonight maybe crazy georgia europe
  asia africa scandinavia earth mars marketing sales engineering finance product operations hr plan step chapter level premium pro plus basic mr mrs ms dr sir captain`)

/** After "I'm", these are attributes and not names. */
export const ATTRIBUTES = words(`new back sorry good fine great well glad happy sad tired stuck lost
  confused curious sure done ready busy sick ill bored hungry unable afraid interested worried old
  gold silver platinum premium home single married pregnant vegan vegetarian retired unemployed allergic diabetic deaf blind
  autistic dyslexic gay trans queer black white asian jewish muslim christian catholic hindu buddhist
  sikh atheist dutch french german greek swiss thai czech welsh spanish english irish scottish british
  polish turkish swedish danish finnish chinese japanese portuguese vietnamese filipino latino latina
  american canadian mexican indian italian russian ukrainian brazilian australian african nigerian
  korean european arab pakistani egyptian iranian norwegian belgian austrian`)

/** The last word of a job title. */
export const OCCUPATIONS =
  words(`accountant actor actuary administrator adviser advisor agent analyst
  architect archivist artist assistant associate attendant attorney auditor author baker banker barber barista
  barrister bartender beekeeper bookkeeper bricklayer broker builder butcher caregiver carer carpenter
  cashier ceo cfo chef chiropractor cleaner clerk coach consultant contractor cook coordinator
  copywriter counsellor counselor courier cto curator dev developer dietitian director dispatcher
  doctor driver editor educator electrician engineer farmer firefighter fisherman florist founder
  gardener gp guard guide hairdresser illustrator inspector instructor intern interpreter janitor
  journalist judge landscaper lawyer lecturer librarian lifeguard machinist manager marketer mechanic
  midwife musician nanny nurse officer operator optician painter paralegal paramedic pastor
  pediatrician photographer physician physio pilot planner plumber postman producer professor
  programmer radiographer realtor receptionist recruiter rep reporter representative researcher roofer
  salesman sculptor secretary soldier solicitor supervisor surgeon surveyor sysadmin tailor teacher
  tech technician tester trainer translator tutor vet veterinarian waiter waitress welder worker
  writer designer dentist pharmacist scientist therapist physiotherapist psychologist psychiatrist
  biologist chemist physicist geologist economist specialist hygienist stylist nutritionist
  optometrist radiologist cardiologist anaesthetist strategist statistician`)

/** Before a job title, these show that it is not the speaker's current job. */
export const NO_JOB = words(`bad good terrible awful poor great decent lousy horrible slow fast
  nervous careful safe messy hopeless useless lazy better worse real proper regular total complete bit
  former retired ex future aspiring wannabe would-be amateur hobby hobbyist home unemployed failed
  armchair backseat hard team free little big huge bloody`)

/** Words that refer to the conversation itself: "I like that option" is not a lasting taste. */
export const AT_HAND = words(`it this that these those them him her you your yours me us my our both
  either neither all everything anything something nothing one ones option options idea ideas version
  draft answer suggestion number first second third last to how when what where why who that's`)

/** Phrases with "and" that name a single thing. */
export const PAIRS =
  names(`fish and chips, mac and cheese, macaroni and cheese, rock and roll, rhythm and blues,
  drum and bass, black and white, salt and vinegar, salt and pepper, sweet and sour, butter and jelly,
  gin and tonic, bed and breakfast, track and field, arts and crafts, rice and beans, bread and butter,
  dungeons and dragons, pride and prejudice, cookies and cream, surf and turf`)

export const COUNTRY_ALIASES =
  names(`us, usa, u.s, u.s.a, america, states, uk, britain, great britain,
  england, scotland, wales, northern ireland, holland, uae, korea, turkey, czech republic, ivory coast`)

/** States, provinces and regions, except those that share their name with a well-known city. */
export const REGIONS = names(`alabama, alaska, arizona, arkansas, california, colorado, connecticut,
  delaware, florida, hawaii, idaho, illinois, indiana, iowa, kansas, kentucky, louisiana, maine,
  maryland, massachusetts, michigan, minnesota, mississippi, missouri, montana, nebraska, nevada,
  new hampshire, new jersey, new mexico, north carolina, north dakota, ohio, oklahoma, oregon,
  pennsylvania, rhode island, south carolina, south dakota, tennessee, texas, utah, vermont, virginia,
  west virginia, wisconsin, wyoming, alberta, british columbia, manitoba, new brunswick, newfoundland,
  nova scotia, ontario, quebec, saskatchewan, yukon, new south wales, queensland, south australia,
  tasmania, western australia, bavaria, catalonia, andalusia, tuscany, sicily, brittany, normandy,
  provence, yorkshire, cornwall, kerala, karnataka, tamil nadu, maharashtra, gujarat, punjab`)
