export default { test: { include: ["test/machines/*.race.ts"], hookTimeout: 300_000 } };
