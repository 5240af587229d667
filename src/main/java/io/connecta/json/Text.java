package io.connecta.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;

/** Sizes, cuts, digests and random names. Byte counts are UTF-8. */
public final class Text {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Text() {}

  public static int byteLength(String text) {
    return text.getBytes(UTF_8).length;
  }

  /** The longest start of a text that fits, ending between characters. */
  public static String cut(String text, int maxBytes) {
    if (text.length() <= maxBytes / 3) {
      return text;
    }
    byte[] bytes = text.getBytes(UTF_8);
    return bytes.length <= maxBytes ? text : new String(bytes, 0, boundary(bytes, maxBytes), UTF_8);
  }

  /** The start of the character at an offset, or the length for an offset past the end. */
  public static int boundary(byte[] utf8, int offset) {
    int at = Math.min(offset, utf8.length);
    while (at > 0 && at < utf8.length && (utf8[at] & 0xC0) == 0x80) {
      at--;
    }
    return at;
  }

  /** SHA-256, in hex. */
  public static String digest(String text) {
    return digest(text.getBytes(UTF_8));
  }

  public static String digest(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  public static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  /** 32 unguessable hex digits. */
  public static String randomId() {
    return HexFormat.of().formatHex(randomBytes(16));
  }

  /** 32 random bytes, as 43 base64url characters. */
  public static String randomToken() {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(randomBytes(32));
  }
}
