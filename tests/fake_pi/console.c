/* mGBA as the console, behind three flat calls for ctypes. */
#include <mgba/flags.h>
#include <mgba/core/core.h>
#include <mgba/core/log.h>
#include <mgba/gb/core.h>
#include <mgba-util/vfs.h>

static void drop(struct mLogger *logger, int category, enum mLogLevel level, const char *format, va_list rest) {}
static struct mLogger silence = {.log = drop};

/* `picture` takes 256 by 224 pixels, for a Super Game Boy's border. */
struct mCore *console_open(const char *rom, const char *model, const void *battery, int size, color_t *picture) {
    const char *model_keys[] = {"gb.model", "sgb.model", "cgb.model", "cgb.hybridModel", "cgb.sgbModel"};
    mLogSetDefaultLogger(&silence);
    struct mCore *core = GBCoreCreate();
    core->init(core);
    mCoreInitConfig(core, NULL);
    for (int i = 0; i < 5; i++) mCoreConfigSetValue(&core->config, model_keys[i], model);
    mCoreConfigSetIntValue(&core->config, "sgb.borders", 1);
    mCoreConfigSetIntValue(&core->config, "gb.colors", model[0] == 'C');
    mCoreLoadForeignConfig(core, &core->config);
    core->setVideoBuffer(core, picture, 256);
    /* mCoreLoadFile would refuse the practice cartridge, which has no boot logo. */
    if (!core->loadROM(core, VFileOpen(rom, O_RDONLY))) return NULL;
    core->loadSave(core, VFileMemChunk(battery, size));
    core->reset(core);
    return core;
}

void console_run_frame(struct mCore *core, int keys) {
    core->setKeys(core, keys);
    core->runFrame(core);
}

int console_peek(struct mCore *core, int address) { return core->rawRead8(core, address, -1); }
