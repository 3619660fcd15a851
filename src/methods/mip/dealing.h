/* One round of a tree. It deals the most promising open nodes to its pieces, and takes back what
 * they find and leave open, in the order of the pieces. */
#pragma once

#include "methods/mip/run.h"

/** All that sizes the next round, beside the tree. Checkpoints store these words. */
struct round_sizing {
    int64_t work;       /* of this tree's rounds so far */
    int64_t setup_work; /* of a piece */
    uint64_t hands[2];  /* the nodes for a piece with short dives, and for any other */
};

/** Whether one from a file can be used without harm, in a proof that has used so much work. */
bool sizing_is_sound(const struct round_sizing *sizing, int64_t used);

struct node_dealer {
    struct mip_run *run;
    struct solver_stage *stage;
    struct branch_tree *tree;
    struct round_sizing sizing;
    int64_t lead_in_work;       /* of the tree before its rounds */
    double timed_work, seconds; /* of the rounds in this run, on all the hardware */
    uint64_t plan_number;
    struct word_list plan;
};

/** Makes the plan, from a paused tree whose root has just been solved. Call node_dealer_close
 * either way. */
bool node_dealer_open(struct node_dealer *dealer, struct mip_run *run, struct solver_stage *stage,
                      struct branch_tree *tree);
void node_dealer_close(struct node_dealer *dealer);

/** The tree must have open nodes. False if the budget is interrupted, and then some are lost. */
bool deal_round(struct node_dealer *dealer);

/** The work that the tree has taken for each node so far, roughly. */
double work_per_node(const struct node_dealer *dealer);
