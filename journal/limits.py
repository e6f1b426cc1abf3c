MAX_TITLE_LENGTH = 120
MAX_PAGE_LENGTH = 200_000
# A player's edit is limited without the comments, and its `%%` are escaped.
MAX_GM_TEXT_LENGTH = 4 * MAX_PAGE_LENGTH

# Of a whole path, such as "Places/Sartar".
MAX_FOLDER_LENGTH = 400
MAX_TAG_LENGTH = 60
# Per page.
MAX_TAG_COUNT = 30
MAX_ALIAS_COUNT = 30
MAX_FORMER_PATH_COUNT = 10

# A pin's coordinates are in thousandths of its image's width and height.
MAX_PIN_COORDINATE = 1000
MAX_PINS_PER_MAP = 200

MAX_WORLD_DATE_LENGTH = 80
MAX_SORT_KEY_LENGTH = 40
