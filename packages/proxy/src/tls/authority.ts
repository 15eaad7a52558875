import { createHash, generateKeyPairSync, randomBytes, sign } from "node:crypto";
import { AsnConvert, OctetString } from "@peculiar/asn1-schema";
import * as x509 from "@peculiar/asn1-x509";
import { isAddress } from "../hosts/address.ts";

/** A certificate authority for one run. Its key never leaves this process's memory. */
export interface Authority {
  /** As PEM, like what `issue` gives. */
  certificate: string;
  issue(host: string): { key: string; cert: string };
}

const DAY = 24 * 60 * 60 * 1000;
const ECDSA_WITH_SHA256 = "1.2.840.10045.4.3.2";
const COMMON_NAME = "2.5.4.3";

const bufferOf = (bytes: Uint8Array): ArrayBuffer => new Uint8Array(bytes).buffer;

// An RSA key takes a hundred times as long to make.
function makeKeys() {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const spki = publicKey.export({ type: "spki", format: "der" });
  return { privateKey, spki, id: createHash("sha256").update(spki).digest().subarray(0, 20) };
}

const pemOf = (der: ArrayBuffer): string =>
  `-----BEGIN CERTIFICATE-----\n${Buffer.from(der)
    .toString("base64")
    .replace(/.{1,64}/g, "$&\n")}-----END CERTIFICATE-----\n`;

function nameOf(text: string): x509.Name {
  const value = new x509.AttributeValue({ utf8String: text });
  const attribute = new x509.AttributeTypeAndValue({ type: COMMON_NAME, value });
  return new x509.Name([new x509.RelativeDistinguishedName([attribute])]);
}

const extension = (extnID: string, value: object, critical = false): x509.Extension =>
  new x509.Extension({ extnID, critical, extnValue: new OctetString(AsnConvert.serialize(value)) });

export function makeAuthority(): Authority {
  const own = makeKeys();
  // Authorities of nested runs share a bundle, where two of one name would hide each other.
  const ownName = `Paddock proxy ${own.id.toString("hex", 0, 6)}`;
  const signatureAlgorithm = new x509.AlgorithmIdentifier({ algorithm: ECDSA_WITH_SHA256 });

  function certify(subject: string, { spki, id }: typeof own, extensions: x509.Extension[]): string {
    const keyIdentifier = new x509.KeyIdentifier(own.id);
    const tbsCertificate = new x509.TBSCertificate({
      version: x509.Version.v3,
      // The first byte keeps the number positive, and its encoding the shortest.
      serialNumber: bufferOf(Buffer.concat([Buffer.of(1), randomBytes(15)])),
      signature: signatureAlgorithm,
      issuer: nameOf(ownName),
      subject: nameOf(subject),
      // A guest's clock may lag, and some clients refuse a certificate that lasts much over a year.
      validity: new x509.Validity({
        notBefore: new Date(Date.now() - DAY),
        notAfter: new Date(Date.now() + 365 * DAY),
      }),
      subjectPublicKeyInfo: AsnConvert.parse(spki, x509.SubjectPublicKeyInfo),
      extensions: new x509.Extensions([
        ...extensions,
        // Python 3.13 insists on both identifiers.
        extension(x509.id_ce_subjectKeyIdentifier, new x509.SubjectKeyIdentifier(id)),
        extension(x509.id_ce_authorityKeyIdentifier, new x509.AuthorityKeyIdentifier({ keyIdentifier })),
      ]),
    });
    const signatureValue = bufferOf(sign("sha256", Buffer.from(AsnConvert.serialize(tbsCertificate)), own.privateKey));
    const certificate = new x509.Certificate({ tbsCertificate, signatureAlgorithm, signatureValue });
    return pemOf(AsnConvert.serialize(certificate));
  }

  return {
    certificate: certify(ownName, own, [
      extension(x509.id_ce_basicConstraints, new x509.BasicConstraints({ cA: true, pathLenConstraint: 0 }), true),
      extension(x509.id_ce_keyUsage, new x509.KeyUsage(x509.KeyUsageFlags.keyCertSign), true),
    ]),
    issue(host) {
      const keys = makeKeys();
      const name = new x509.GeneralName(isAddress(host) ? { iPAddress: host } : { dNSName: host });
      const cert = certify(host.slice(0, 64), keys, [
        extension(x509.id_ce_subjectAltName, new x509.SubjectAlternativeName([name])),
        extension(x509.id_ce_keyUsage, new x509.KeyUsage(x509.KeyUsageFlags.digitalSignature), true),
        extension(x509.id_ce_extKeyUsage, new x509.ExtendedKeyUsage([x509.id_kp_serverAuth])),
      ]);
      return { cert, key: keys.privateKey.export({ type: "pkcs8", format: "pem" }).toString() };
    },
  };
}
