"""What one student's process may use, and what to say where that cannot be enforced."""

MEMORY = 512 * 2**20  # on top of Python and the libraries already loaded
FILE_SIZE = 16 * 2**20
FOLDER_SIZE = 64 * 2**20
FOLDER_ENTRIES = 1000
THREADS = 32
OPEN_FILES = 64

FILES_OPEN = "student code can read and write your files, including solutions and grades"
PUBLIC_FILES_OPEN = "student code runs as an ordinary user, and can read what any user can"
CALLS_OPEN = "student code can use the network, start processes, send signals and change file modes"
TRUNCATE_OPEN = "student code can empty Python's library files if you may write to them"
SIZES_OPEN = "memory and file sizes are checked ten times a second, not capped"
