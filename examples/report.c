/* Solves a file until Ctrl-C, and prints the result as JSON:
 *   cc report.c $(pkg-config --cflags --libs mochila) */
#include <locale.h>
#include <mochila/mochila.h>
#include <signal.h>

static mochila_canceller *canceller;

static void cancel(int number) {
    (void)number;
    mochila_cancel(canceller, 0); // NOLINT(bugprone-signal-handler,cert-sig30-c)
}

int main(int count, char **words) {
    mochila_options *options = NULL;
    mochila_instance *instance = NULL;
    mochila_result *result = NULL;
    mochila_error error;
    setlocale(LC_ALL, ""); /* JSON keeps its decimal points in any locale */
    if (mochila_canceller_create(&canceller, &error) == MOCHILA_OK &&
        mochila_options_create(&options, &error) == MOCHILA_OK &&
        mochila_instance_read(count > 1 ? words[1] : "-", options, &instance, &error) ==
            MOCHILA_OK) {
        mochila_options_set_canceller(options, canceller);
        signal(SIGINT, cancel);
        if (mochila_solve(instance, options, &result, &error) == MOCHILA_OK)
            mochila_result_write(result, instance, MOCHILA_FORMAT_JSON, stdout, &error);
        signal(SIGINT, SIG_DFL);
    }
    if (error.status != MOCHILA_OK)
        fprintf(stderr, "%s\n", error.message);
    mochila_result_free(result);
    mochila_instance_free(instance);
    mochila_options_free(options);
    mochila_canceller_free(canceller);
    return (int)error.status;
}
