/* The options that jlsift and jlsift-retry share. */
#ifndef JLSIFT_CLI_GROUPS_H
#define JLSIFT_CLI_GROUPS_H

#include "cli/options.h"
#include "judge/contract.h"
#include "pipeline/options.h"

/* Each group borrows the settings that it will fill. */
OptionGroup contract_option_group(ContractOptions *settings);
OptionGroup framing_option_group(Framing *settings);
OptionGroup stream_option_group(StreamOptions *settings);

#endif
