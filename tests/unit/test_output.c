/* What a process that ends in the middle of a write leaves behind. */
#include "io/output.h"
#include "io/temporary.h"
#include "support/testing.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[32];

static int enter_folder(void **state) {
    snprintf(folder, sizeof folder, "/tmp/mochila-test-XXXXXX");
    return !mkdtemp(folder) || chdir(folder) != 0;
}

/* It fails if a test has left anything else. */
static int leave_folder(void **state) {
    unlink("result");
    return rmdir(folder);
}

static size_t count_temporaries(void) {
    glob_t found = {0};
    glob(".mochila-*", 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

/* From then on the process finds every file system as NFS is. */
static bool refuse_nameless_files(void) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_TMPFILE & ~O_DIRECTORY, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EOPNOTSUPP),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog program = {COUNT_OF(steps), steps};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

static void write_and_stop(FILE *file, const void *exits) {
    fputs("whole", file);
    fflush(file);
    raise(SIGSTOP);
    if (*(const bool *)exits) {
        temporary_discard_unfinished();
        _exit(1);
    }
}

/* Returns a child that is stopped in the middle of writing "result". */
static pid_t start_writer(bool as_on_nfs, bool exits) {
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        if (as_on_nfs && !refuse_nameless_files())
            _exit(ALL_SKIPPED);
        _exit(!output_write("result", write_and_stop, &exits, &(struct error){0}));
    }
    int status;
    assert_int_equal(waitpid(child, &status, WUNTRACED), child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == ALL_SKIPPED)
        skip();
    assert_true(WIFSTOPPED(status));
    return child;
}

static int end_writer(pid_t child, int signal_number) {
    int status;
    kill(child, signal_number);
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void a_kill_leaves_nothing(void **state) {
    int probe = open(".", O_TMPFILE | O_WRONLY, 0600);
    if (probe < 0)
        skip();
    close(probe);
    end_writer(start_writer(false, false), SIGKILL);
    assert_int_equal(count_temporaries(), 0);
    assert_int_not_equal(access("result", F_OK), 0);
}

static void on_nfs_the_next_run_removes_what_a_kill_left(void **state) {
    end_writer(start_writer(true, false), SIGKILL);
    assert_int_equal(count_temporaries(), 1);
    assert_true(output_check("another", &(struct error){0}));
    assert_int_equal(count_temporaries(), 0);
}

static void on_nfs_a_write_in_progress_is_left_alone(void **state) {
    pid_t child = start_writer(true, false);
    assert_true(output_check("result", &(struct error){0}));
    assert_int_equal(end_writer(child, SIGCONT), 0);
    char text[8] = "";
    FILE *file = fopen("result", "r");
    assert_non_null(fgets(text, sizeof text, file));
    fclose(file);
    assert_string_equal(text, "whole");
}

static void on_nfs_an_exit_leaves_nothing(void **state) {
    pid_t child = start_writer(true, true);
    size_t while_writing = count_temporaries();
    end_writer(child, SIGCONT);
    assert_int_equal(while_writing, 1);
    assert_int_equal(count_temporaries(), 0);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_kill_leaves_nothing),
        IN_FOLDER(on_nfs_the_next_run_removes_what_a_kill_left),
        IN_FOLDER(on_nfs_a_write_in_progress_is_left_alone),
        IN_FOLDER(on_nfs_an_exit_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
