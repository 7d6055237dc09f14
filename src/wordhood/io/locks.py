from wordhood.io.outputs import locked as locked
from wordhood.io.outputs import remove_if_empty as remove_if_empty
