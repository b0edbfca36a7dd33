// The fastest peers, each as `hash` for in_turns.rs. PEER_XXH3, PEER_POLY1305 or PEER_GHASH chooses one.

#include <stddef.h>
#include <stdint.h>

#ifdef PEER_XXH3
#define XXH_INLINE_ALL
#include <xxhash.h>

void hash(const uint8_t *bytes, size_t length) {
    volatile uint64_t digest = XXH3_128bits(bytes, length).low64;
    (void)digest;
}

#else
#include <openssl/evp.h>
#include <stdlib.h>

// Only the update of one endless message is timed, which spares OpenSSL its set-up and its last step.
void hash(const uint8_t *bytes, size_t length) {
    static const uint8_t key[32] = "any key will do for a benchmark";
    static EVP_MAC_CTX *context;
    static size_t total;
    // GMAC refuses very long messages.
    if (!context || (total += length) >> 34) {
        EVP_MAC_CTX_free(context);
        total = 0;
#ifdef PEER_GHASH
        OSSL_PARAM settings[] = {OSSL_PARAM_utf8_string("cipher", "AES-256-GCM", 11),
                                 OSSL_PARAM_octet_string("iv", (void *)key, 12), OSSL_PARAM_END};
        context = EVP_MAC_CTX_new(EVP_MAC_fetch(NULL, "GMAC", NULL));
#else
        OSSL_PARAM *settings = NULL;
        context = EVP_MAC_CTX_new(EVP_MAC_fetch(NULL, "POLY1305", NULL));
#endif
        if (!EVP_MAC_init(context, key, sizeof key, settings)) abort();
    }
    if (!EVP_MAC_update(context, bytes, length)) abort();
}
#endif
