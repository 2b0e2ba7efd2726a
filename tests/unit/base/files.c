/* Atomic files and other programs, in a scratch folder. */
#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "support/check.h"

static char folder[] = "/tmp/graben-files-XXXXXX";

static int enter_scratch(void **state) {
    umask(022);
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static int leave_scratch(void **state) {
    pid_t process = 0;
    return process_start((const char *[]){"rm", "-r", folder, NULL}, (int[]){-1, -1, -1},
                         PROCESS_TIED, &process)
               .failed ||
           process_status(process, true);
}

static void assert_holds(const char *path, const char *content) {
    Text text = {0};
    assert_succeeds(file_read(path, 100, &text));
    assert_string_equal(text_string(&text), content);
    list_free(&text);
}

static int count_temporaries(void) {
    int count = 0;
    DIR *entries = opendir(".");
    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        count += starts_with(entry->d_name, TEMPORARY_PREFIX);
    if (entries)
        closedir(entries);
    return count;
}

static int mode_of(const char *path) {
    struct stat info;
    assert_int_equal(lstat(path, &info), 0);
    return S_ISLNK(info.st_mode) ? -1 : (int)(info.st_mode & 0777);
}

static void the_old_file_stands_until_the_commit(void **state) {
    AtomicFile file = {0};
    assert_succeeds(file_replace("a", "old", 3, 0));
    for (int commits = 0; commits < 2; commits++) {
        assert_succeeds(atomic_open(&file, "a", FILE_SYNCS));
        fputs("new", file.stream);
        assert_succeeds(atomic_close(&file));
        assert_holds("a", "old");
        if (commits)
            assert_succeeds(atomic_commit(&file));
        atomic_abandon(&file);
        assert_holds("a", commits ? "new" : "old");
        assert_int_equal(count_temporaries(), 0);
    }
    assert_int_equal(mode_of("a"), 0644);
}

static void only_a_file_that_inherits_goes_through_a_link(void **state) {
    assert_succeeds(file_replace("target", "old", 3, 0));
    assert_int_equal(chmod("target", 0600) | symlink("target", "link"), 0);
    assert_succeeds(file_replace("link", "through", 7, FILE_INHERITS));
    assert_true(mode_of("link") == -1 && mode_of("target") == 0600);
    assert_succeeds(file_replace("link", "over", 4, 0));
    assert_holds("target", "through");
    assert_int_equal(mode_of("link"), 0644);
}

static void a_failure_gives_its_cause_and_leaves_nothing(void **state) {
    Text text = {0};
    assert_int_equal(mkdir("folder", 0777), 0);
    assert_string_equal(file_replace("folder", "x", 1, 0).cause, "Is a directory");
    assert_string_equal(file_replace("none/a", "x", 1, 0).cause, "No such file or directory");
    assert_string_equal(file_read("folder", 9, &text).cause, "not a plain file");
    assert_int_equal(count_temporaries(), 0);
}

static void only_a_files_own_temporaries_are_removed(void **state) {
    AtomicFile own = {0}, other = {0};
    assert_succeeds(atomic_open(&own, "b", 0));
    assert_succeeds(atomic_open(&other, "b-c", 0));
    file_remove_temporaries("./b");
    assert_true(access(own.temporary, F_OK) != 0 && access(other.temporary, F_OK) == 0);
    atomic_abandon(&own);
    atomic_abandon(&other);
}

static void a_copy_has_the_bytes_and_replaces_nothing(void **state) {
    static char bytes[300000];
    bytes[70000] = 'x'; /* as an initialiser, it takes clang-tidy minutes */
    Text copy = {0};
    assert_succeeds(file_replace("original", bytes, sizeof bytes, 0));
    assert_succeeds(file_copy("original", "copy", 0222));
    assert_succeeds(file_read("copy", sizeof bytes, &copy));
    assert_int_equal(copy.count, sizeof bytes);
    assert_memory_equal(copy.items, bytes, sizeof bytes);
    assert_int_equal(mode_of("copy"), 0444);
    assert_string_equal(file_copy("original", "copy", 0).cause, "File exists");
    list_free(&copy);
}

static void a_spooled_file_reads_from_its_start(void **state) {
    char bytes[4] = "", given[] = "abc";
    FILE *file = file_spool(&(Text){given, .count = 3});
    assert_non_null(file);
    assert_int_equal(read(fileno(file), bytes, sizeof bytes), 3);
    assert_string_equal(bytes, given);
    fclose(file);
}

static void a_filter_may_print_more_than_a_pipe_holds_as_it_reads(void **state) {
    static char input[5 << 20];
    memset(input, 'a', sizeof input - 1);
    Text output = {0}, messages = {0};
    int status = -1;
    assert_succeeds(process_filter((const char *[]){"sh", "-c", "cat; echo oh >&2; exit 3", NULL},
                                   input, &output, &messages, &status));
    assert_true(status == 3 && strcmp(text_string(&output), input) == 0);
    assert_string_equal(text_string(&messages), "oh\n");
    assert_succeeds(
        process_filter((const char *[]){"true", NULL}, input, &output, &output, &status));
    assert_int_equal(status, 0);
    assert_string_equal(
        process_filter((const char *[]){"no-such", NULL}, input, &output, &messages, &status).cause,
        "cannot run no-such: No such file or directory; is it installed?");
    list_free(&output);
    list_free(&messages);
}

static void a_group_is_ended_together_though_we_ignore_the_signal(void **state) {
    pid_t process = 0;
    signal(SIGTERM, SIG_IGN);
    assert_succeeds(process_start((const char *[]){"sleep", "20", NULL}, (int[]){-1, -1, -1},
                                  PROCESS_GROUPED, &process));
    signal(SIGTERM, SIG_DFL);
    assert_int_equal(process_status(process, false), PROCESS_RUNNING);
    assert_true(process > 1 && kill(-process, SIGTERM) == 0);
    assert_int_equal(process_status(process, true), PROCESS_SIGNALLED + SIGTERM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_old_file_stands_until_the_commit),
        cmocka_unit_test(only_a_file_that_inherits_goes_through_a_link),
        cmocka_unit_test(a_failure_gives_its_cause_and_leaves_nothing),
        cmocka_unit_test(only_a_files_own_temporaries_are_removed),
        cmocka_unit_test(a_copy_has_the_bytes_and_replaces_nothing),
        cmocka_unit_test(a_spooled_file_reads_from_its_start),
        cmocka_unit_test(a_filter_may_print_more_than_a_pipe_holds_as_it_reads),
        cmocka_unit_test(a_group_is_ended_together_though_we_ignore_the_signal),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
