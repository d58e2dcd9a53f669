#include "io/tsplib.h"
#include "model/problem.h"

wf_status wf_problem_read(const wf_input *input, wf_problem **out, wf_error *error) {
    wf_text text;
    *out = NULL;
    WF_TRY(wf_blame(input->path, wf_text_load(&text, input, error), error));
    wf_problem *problem = wf_problem_create();
    wf_status status = problem ? wf_read_tsplib(&text, problem) : wf_out_of_memory(error);
    wf_text_free(&text);
    if (status == WF_OK)
        *out = problem;
    else
        wf_problem_free(problem);
    return wf_blame(input->path, status, error);
}
