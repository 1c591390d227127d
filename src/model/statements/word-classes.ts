/**
 * English word classes. None decides by itself: each class is a feature, so that a word that is in no training sentence
 * shares the weight learned from the other words of its class.
 */
export const WORD_CLASSES: Record<string, string> = {
  I: 'i im ive id ill me myself user',
  MY: 'my mine our ours users',
  WE: 'we weve us',
  YOU: 'you your u ur youre yours',
  THEY: 'he she hes shes his her him they theyre their them',
  ASK: 'what whats why how hows where wheres which who whos when',
  CAN: 'can could would should will',
  NOT: 'no not dont doesnt cant cannot wont never without isnt arent havent',
  HABIT: `always usually every only daily weekly monthly mostly often regularly permanently ever normally
    generally typically lifelong forever strictly weekdays weekends mornings evenings nights mondays tuesdays
    wednesdays thursdays fridays saturdays sundays`,
  MOMENT:
    'today tonight yesterday tomorrow morning afternoon earlier minute moment again yet atm rn',
  CHANGE: `now anymore longer nowadays moved relocated switched changed quit stopped started became
    since recently newly former ex onwards`,
  UNREAL: `if imagine pretend suppose hypothetically wish story character novel poem joke kidding jk lol
    haha lmao game dream roleplay translate someone somebody people`,
  TASK: `write explain tell give show find make list summarize summarise recommend suggest help check cancel
    book convert draft fix reset track compare define describe`,
  ERRAND: `order parcel package delivery refund account password app invoice bill payment charge subscription
    receipt website login code link error screen ticket booking item tracking voucher router wifi`,
  KIN: `wife husband hubby spouse partner boyfriend girlfriend bf gf fiance fiancee son daughter kid kiddo child
    children baby newborn infant toddler twins triplets teen teenager boy girl mum mom mam mother dad father
    parent sister brother sibling grandma grandpa gran nan nana granny grandad grandmother grandfather grandson
    granddaughter grandkid grandchildren aunt uncle niece nephew cousin stepson stepdaughter stepdad stepmom
    roommate flatmate housemate lodger family eldest youngest oldest missus preschooler inlaws`,
  STATUS:
    'married divorced divorce widow widowed widower single engaged separated custody adopted foster alone',
  PET: `dog cat puppy pup kitten pet rabbit bunny hamster gerbil guinea parrot budgie cockatiel tortoise ferret
    gecko lizard snake horse pony hens chickens goats goldfish aquarium labrador lab retriever spaniel terrier
    collie poodle beagle pug bulldog dachshund greyhound lurcher husky shepherd chihuahua corgi cockapoo tabby`,
  AILMENT: `health medical allergic allergy intolerant intolerance anaphylaxis anaphylactic epipen hives rash coeliac celiac lactose
    diabetes diabetic prediabetic insulin asthma asthmatic inhaler epilepsy epileptic seizure migraine arthritis
    arthritic cancer chemo remission dialysis kidney liver thyroid cholesterol hypertension pacemaker stent stroke
    cardiac angina gout ibs ibd crohns colitis reflux gerd ulcer eczema psoriasis rosacea acne lupus fibromyalgia
    sclerosis parkinsons dementia alzheimers copd apnea apnoea cpap insomnia anxiety depression bipolar ptsd ocd
    adhd autism autistic dyslexia dyslexic dyspraxia deaf blind colorblind colourblind hearing eyesight glaucoma
    cataract tinnitus vertigo wheelchair crutches cane walker prosthetic amputee disabled disability mobility
    pregnant pregnancy trimester breastfeeding menopause endometriosis anemia anaemia anemic anaemic osteoporosis
    sciatica scoliosis hernia chronic diagnosed diagnosis condition disorder syndrome surgery transplant injury
    medication meds prescription pills tablets thinners warfarin statin metformin antidepressants hayfever stammer`,
  CARE: 'doctor doc gp cardiologist oncologist dermatologist physio therapist midwife hospital er consultant',
  BODY: `knee hip shoulder spine ankle wrist neck joints heart lungs stomach gut throat skin eyes ears hands
    legs feet blood scalp hair teeth`,
  DIET: `vegan vegetarian veggie pescatarian halal kosher keto paleo gluten dairy fodmap carb sober teetotal
    sobriety fasting diet sodium plant`,
  FOOD: `meat pork beef chicken lamb bacon fish seafood shellfish shrimp prawns nuts peanuts cashews almonds walnuts
    sesame soy eggs milk cheese wheat sugar salt alcohol wine beer booze caffeine coffee tea mushrooms onions
    garlic cilantro coriander olives spicy pizza pasta sushi chocolate tacos curry steak`,
  JOB: `job work working career shift employer employed unemployed freelance freelancer retired retirement pension
    redundant boss manager colleague coworker clients patients pupils students office ward clinic shop business
    company firm salary promoted hired commute rota studying degree uni university college school phd thesis
    apprentice intern teach teaching army navy military veteran`,
  HOME: `live living flat apartment apt house home condo studio bungalow cottage farm cabin trailer boat dorm rent
    renting rental landlord tenant mortgage lease floor upstairs basement lift elevator stairs garden yard balcony
    garage driveway village town city suburb rural countryside coast island downtown neighborhood neighbourhood
    address postcode location residence zip based timezone`,
  MEANS: `budget afford income benefits broke spend max maximum cap limit tight savings debt loan car drive licence
    license bus bike oven stove microwave freezer smartphone laptop printer`,
  REACH: `call phone ring text sms email mail whatsapp telegram voicemail letter post contact reach message notify
    number landline reply answers`,
  LIKE: `love like enjoy adore prefer favorite favourite fave fav fan hate dislike despise loathe detest obsessed
    passion passionate hobby keen fond addicted avid collect`,
  PASTIME: `music jazz rock metal rap country classical opera guitar piano violin drums sing singing dance dancing
    paint painting draw drawing knit knitting sewing reading books movies films anime gaming chess football soccer
    basketball baseball hockey tennis golf cricket rugby running marathon cycling swimming hiking camping climbing
    skiing surfing fishing hunting yoga gym gardening baking cooking photography travel volunteer band choir`,
  SELF: `name named called born birthday age old tall height size handed native grew originally pronouns muslim
    jewish christian catholic hindu buddhist sikh atheist church mosque synagogue gay lesbian trans nonbinary
    introvert shy immigrant citizen speak fluent`,
  AFRAID: 'afraid scared terrified fear phobia claustrophobic panic',
  SPAN: 'year yr month week decade',
}
