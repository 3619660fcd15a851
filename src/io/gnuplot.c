#include "io/gnuplot.h"

#include "core/text.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, LONGEST_TEXT = 1024, NOT_FOUND_STATUS = 127 };
enum { LONGEST_CD = 5 * PATH_MAX + 8 };

/* Backquotes and @ are expanded before escapes are read, so in octal they are mere characters. */
void gnuplot_quote(FILE *script, const char *text) {
    char shown[LONGEST_TEXT];
    snprintf(shown, sizeof shown, "%s", text);
    fputc('"', script);
    for (const char *at = text_make_printable(shown); *at; at++) {
        if (*at == '"')
            fputs("\\0042", script); /* after a 0 gnuplot reads three more digits */
        else if (strchr("`@\\", *at))
            fprintf(script, "\\%03o", (unsigned)*at);
        else
            fputc(*at, script);
        /* The SVG terminal lets these two through; a word joiner shows as nothing. */
        if (strncmp(at, "&#", 2) == 0 || strncmp(at, "]>", 2) == 0)
            fputs("\xe2\x81\xa0", script);
    }
    fputc('"', script);
}

/* gnuplot changes folder itself, as posix_spawn cannot before glibc 2.29. With every byte in octal,
 * no name can be taken for a command, and ./ keeps a ~ from meaning the home folder. */
static void write_cd(char command[LONGEST_CD], const char *folder) {
    char *end = stpcpy(command, *folder == '/' ? "cd \"" : "cd \"./");
    for (; *folder; folder++)
        end += sprintf(end, "\\%04o", (unsigned char)*folder);
    stpcpy(end, "\"");
}

/* Returns 0 or the cause. */
static int spawn(const int streams[STREAMS], const char *folder, pid_t *child) {
    if (strlen(folder) >= PATH_MAX)
        return ENAMETOOLONG;
    char cd[LONGEST_CD];
    write_cd(cd, folder);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < STREAMS; stream++)
        posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    char *const words[] = {"gnuplot", "--default-settings", "-e", cd, "-", NULL};
    int cause = posix_spawnp(child, words[0], &actions, &attributes, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

static char *contents_of(int stream) {
    off_t size = lseek(stream, 0, SEEK_END);
    char *text = size < 0 ? NULL : calloc((size_t)size + 1, 1);
    if (text && pread(stream, text, (size_t)size, 0) != size) {
        free(text);
        return NULL;
    }
    return text;
}

/* Its last line gives the cause; those before it echo the command. */
static void report_failure(int complaints, struct error *error) {
    char *text = contents_of(complaints);
    size_t length = text ? strlen(text) : 0;
    while (length > 0 && strchr(" \n", text[length - 1]))
        text[--length] = '\0';
    const char *line = length ? strrchr(text, '\n') : NULL;
    line = line ? line : length ? text : "it gave no reason";
    error_set(error, ERROR_RUN, "gnuplot failed: %.300s", line + strspn(line, " \t\n"));
    free(text);
}

static enum gnuplot_end run_on(const int streams[STREAMS], const char *folder,
                               struct error *error) {
    pid_t child;
    int cause = spawn(streams, folder ? folder : ".", &child), status = 0;
    while (cause == 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (cause == ENOENT || (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND_STATUS)) {
        error_set(error, ERROR_RUN, "gnuplot is not installed (Debian's package is gnuplot-nox)");
        return GNUPLOT_MISSING;
    }
    if (cause != 0)
        error_set(error, ERROR_RUN, "cannot start gnuplot: %s", strerror(cause));
    else if (status != 0)
        report_failure(streams[STDERR_FILENO], error);
    return cause == 0 && status == 0 ? GNUPLOT_DONE : GNUPLOT_FAILED;
}

/* Files in memory, unlike pipes, can neither fill up nor raise SIGPIPE. */
enum gnuplot_end gnuplot_run(const char *commands, const char *folder, char **output,
                             struct error *error) {
    int streams[STREAMS];
    bool ready = true;
    for (int stream = 0; stream < STREAMS; stream++)
        ready &= (streams[stream] = memfd_create("gnuplot", MFD_CLOEXEC)) >= 0;
    size_t size = strlen(commands);
    enum gnuplot_end end = GNUPLOT_FAILED;
    if (ready && pwrite(streams[STDIN_FILENO], commands, size, 0) == (ssize_t)size)
        end = run_on(streams, folder, error);
    else
        error_set(error, ERROR_RUN, "cannot start gnuplot: %s", strerror(errno));
    if (output)
        *output = end == GNUPLOT_DONE ? contents_of(streams[STDOUT_FILENO]) : NULL;
    if (output && end == GNUPLOT_DONE && !*output && !out_of_memory(error))
        end = GNUPLOT_FAILED;
    for (int stream = 0; stream < STREAMS; stream++)
        if (streams[stream] >= 0)
            close(streams[stream]);
    return end;
}

char *gnuplot_draw(file_writer *write, const void *content, struct error *error) {
    char *commands = NULL, *picture = NULL;
    size_t size;
    FILE *script = open_memstream(&commands, &size);
    if (script)
        write(script, content);
    if (script && fclose(script) == 0)
        gnuplot_run(commands, NULL, &picture, error);
    else
        out_of_memory(error);
    free(commands);
    return picture;
}

bool gnuplot_save(const char *path, file_writer *write, const void *content, struct error *error) {
    char *picture = gnuplot_draw(write, content, error);
    bool ok = picture && output_write_packed(path, write_string, picture, error);
    free(picture);
    return ok;
}
