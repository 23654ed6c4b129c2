"""The stated limits. Input past one is refused at once; docs/safety.md lists them."""

MB = 1_000_000

POST_BYTES = 2 * MB
NOTEBOOK_BYTES = 200 * MB  # mostly images
NOTEBOOK_TEXT_CHARS = 10 * MB
RESULT_FILE_BYTES = 20 * MB
FRONT_MATTER_CHARS = 50_000
SNAPSHOT_BYTES = 20 * MB
REQUEST_BYTES = 200_000  # from the review in the browser
ALIASES = 20
NESTING = 50
MATH_CHARS = 20_000

OUTPUT_CHARS = 1 * MB  # as shown, after progress bars have redrawn themselves
STREAM_BYTES = 50 * MB  # as written, to standard output or standard error
VARIABLE_BYTES = 8 * MB
VARIABLE_ITEMS = 200_000
VARIABLES_BYTES = 64 * MB
DOWNLOAD_BYTES = 100 * MB  # for each file in a zip
FROZEN_BYTES = 140 * MB  # for each file in a frozen folder, where one of those is base64
TABLE_CELLS = 10_000
TRACED_VALUES = 20
KEYED_VALUES = 200  # in a dict or record, where a number has to be named to be traced
HIDDEN_CELLS = 2_000  # the same, in a table that is not shown

CLAIM_CHARS = 1_000
SUM_TOKENS = 2_000
EXPONENT = 9_999
DENSE_POINTS = 5_000  # in one part of a figure, above which it is drawn in pixels
LARGE_FIGURE_BYTES = 1 * MB
SLOW_CELL_SECONDS = 1
PAUSED_RUNS = 4
PAUSED_BYTES = 4_000 * MB  # for all of them
VERSIONS = 20  # of a document, in its history
COMMITS = 2_000  # that are read for the history of files of results
WALKED_FILES = 50_000  # that are listed in a folder that is no git repository
FOLDER_FILES = 200  # in one folder, above which they are the items of a data set
SKIMMED_FILES = 500  # that a search for results looks into
SKIMMED_BYTES = 200 * MB  # for all of them
SKIMMED_VERSIONS = 200  # of files that have none of a document's numbers or labels today
FOUND_FILES = 60  # that one document is checked against
FOUND_VALUES = 20_000  # in all of them
FOUND_FILE_BYTES = 1 * MB
FOUND_NOTEBOOK_BYTES = 25 * MB
FOUND_ROWS = 200  # of a table or a list, above which its values say nothing of what it is
FOUND_DATA_CHARS = 5_000  # of a file in a folder of data, above which it is a data set
NOTICES = 20  # warnings that are kept of one run
