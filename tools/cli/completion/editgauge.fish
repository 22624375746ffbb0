# editgauge lists the words itself, and exits with 1 where a file would do as well.
function __editgauge_words
    editgauge completion --line (commandline --current-process --cut-at-cursor | string join ' ') 2>/dev/null
    or __fish_complete_path (commandline --current-token --cut-at-cursor)
end
complete --command editgauge --no-files --arguments '(__editgauge_words)'
