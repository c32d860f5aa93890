// The constant tables of AAC, from ISO 14496-3.

/** The code for scale factors, then the eleven for lines, as `parseCodes` reads them. A code's index is x + 16 y. */
export const CODES = [
  `1c3 3b3 4d3 4a3 4e3 593 5f3 683 604 673 614 724 763 734 853 844 843 854 833 964 923 913 974 a84 a03 a94 af2 aa4
    ae2 bc4 bb4 bd4 be4 bd2 bb2 cc2 cf4 ca2 c92 c05 c82 d15 d72 d25 d62 d35 e52 e32 e55 e12 e42 e22 e45 e02 f75 f95
    fe1 ff1 g65 gd1 ga1 gb1 gc1 g81 g85 h91 h61 h71 ia5 i51 i31 i30 i10 i20 i00 j26 j36 j46 j56 j66 j57 j16 jb5 jc5
    jd5 je5 jf5 j06 j86 jf6 j07 j17 j27 j37 j47 je6 j96 ja6 jb6 jc6 jd6 j67 j60 j80 j90 ja0 j50 j76 j87 j77 j40 j70
    jf0 j01 j21 j41 j11 jb0 jc0 je0 jd0`,
  `182 534 5d0 572 513 592 552 5b2 5f1 7a3 761 762 7e2 722 7a2 7c4 742 740 7c1 704 703 701 7c2 764 702 743 723 7a0
    744 7c0 724 7e0 7e1 994 931 9d3 933 9f2 932 912 973 914 9d2 991 9f0 970 9d1 9b3 993 951 910 9b1 953 954 9d4 971
    9f4 a50 a90 ab4 af3 ab0 a30 a11 a74 bc3 b41 b81 b83 b05 b80 b84 b60 b00 ba4 be3 ba1 b21 b20 b63 be4`,
  `382 434 5d0 592 552 572 5f1 5b2 513 622 661 6e2 6a2 603 662 6c0 6a3 604 640 642 664 644 602 601 623 6c1 6e0 6e1
    6a0 6c4 643 6c2 624 7f2 714 731 712 7d3 7b4 774 791 7d1 7f4 7f0 710 7b0 773 794 8b3 851 870 811 850 830 8b1 854
    8f3 8d2 853 871 890 833 893 832 8d4 8c3 841 983 900 981 9a1 905 960 9e3 921 980 984 963 920 9a4 9e4`,
  `100 4b1 410 490 430 542 540 6c0 6a0 6e1 6d0 6c1 672 782 7f1 752 863 820 850 8f3 803 970 901 9d2 9e0 924 960 951
    9f0 921 9b0 993 913 961 9a2 9b2 ae2 a12 a22 a31 a34 a92 a04 a02 a80 a11 ab4 a33 ad1 a73 a91 b84 b43 b62 ba3 bc2
    bc4 b81 b71 c32 c94 c54 ce4 ca1 cf4 c64 c23 c53 d41 dc3 df2 ed3 e44 e14 f05 fd4 f74 fb3 f83 ga4 ge3`,
  `482 4d0 452 472 4f1 4b1 442 400 440 4e1 5c1 5c0 510 5a0 530 590 734 7b2 713 792 724 704 703 7a3 701 8e0 8a2 861
    802 8e2 862 822 8f3 893 8d2 873 8b0 851 850 8f0 831 8d1 870 812 863 820 921 960 943 9c4 964 9c2 923 944 a33 ab4
    a54 a91 a11 a94 a71 ad3 a32 af4 af2 ab3 a14 a53 b74 bd4 b81 b84 b80 bc3 b41 b83 b05 ba1 be4 ca4 ce3`,
  `182 4f1 413 492 472 503 502 5e1 523 761 7a2 7a3 762 851 8b3 8d1 833 871 893 812 8f2 8d0 834 852 8b2 9c0 943 944
    9c1 9e0 924 9e2 922 981 9c3 941 983 ab0 a14 a91 a73 a54 ad3 af0 a31 a42 a40 ad4 ac4 b30 bc2 bb4 bb1 b53 b32 b50
    bd2 b04 ba0 b01 ba1 b20 be4 b63 be3 b64 b60 c21 ca4 cf3 c10 c70 c74 c11 cf4 c94 c90 d84 d80 d05 d00`,
  `482 413 472 492 4f1 423 402 403 4e1 693 6b3 671 651 661 612 6a3 6f2 633 662 6d1 6a2 683 681 641 6c3 7e0 744 724
    722 7c0 743 7e2 7c1 734 7d0 752 7b2 754 8b0 891 8d3 814 873 831 8f0 864 904 9a0 901 9d2 9b1 9d4 950 930 953 9b4
    932 942 960 920 9e3 921 940 9e4 9a4 9a1 9c4 963 9c2 a90 a11 af3 a94 a74 af4 a70 a10 b05 b80 b00 b84`,
  `100 380 310 490 611 6a0 601 620 791 7b0 721 781 730 831 8a1 8c0 812 8d0 892 8b1 841 840 802 922 951 9a2 950 913
    982 9e0 932 9d1 9c1 9b2 961 923 9f0 ae1 a60 a03 a42 a93 a52 aa3 ac2 a33 a71 ab3 a43 ad2 a62 af1 b83 b70 b53 be2
    bc3 b72 bf2 bd3 ce3 c63 c73 cf3`,
  `390 411 480 4a0 410 421 500 501 520 591 5b0 5a1 531 6b1 612 6c0 622 641 681 630 632 6c1 6a2 792 751 7d0 7b2 7d1
    742 7c2 740 752 702 761 723 713 7e0 8e1 833 8d2 882 843 850 862 893 8a3 871 853 8b3 8f0 8e2 8f1 963 9c3 903 972
    960 9d3 9e3 973 af2 a83 a70 af3`,
  `100 3d0 310 4e0 6b1 6f0 6a1 620 782 7c1 701 872 830 8d1 892 811 853 8e1 821 963 9a2 940 943 924 9f1 931 9b2 934
    9f4 973 a50 a02 a14 a41 ac2 a51 a96 a83 a44 a05 ac5 a60 aa6 a22 ad2 a12 a93 a67 a61 ad5 be4 b54 b15 bb6 b70 b77
    bf2 ba3 be2 b80 b38 b25 b32 b64 b86 bb5 be5 b48 b87 bc6 b71 bf5 b35 b74 bc3 bb3 b03 b09 b94 b57 bd6 c58 c42 c90
    c19 c97 c45 cd9 cd3 ce6 c81 ca7 c68 c84 c06 c52 c91 ce9 c29 c13 ca4 c55 cf6 c39 ca0 c16 cf9 c28 c78 ce3 c65 c62
    cb7 cc7 cf3 cf8 c75 c23 cb4 d07 d36 d1a d33 d49 d26 d0a d59 d88 d04 d46 dc4 db0 d2a d85 dc9 d98 dd4 d56 dd7 dc0
    d69 d17 de7 da8 d66 d3a d95 d37 d79 d76 da5 e27 eb8 e47 ef7 e08 e18 ed8 e5a ec8 e89 e4a e99 e6a e7a fe8 fa9 fb9
    f8a`,
  `4e0 4f0 4b1 5c1 5d0 510 501 592 582 5d1 5a2 6a1 620 6e1 663 611 653 600 673 6b2 672 630 683 6f1 634 721 724 744
    7c2 754 793 705 702 715 743 7f4 740 731 7d2 764 725 7a3 835 8d5 8e2 812 874 8a6 8e5 814 8c5 850 896 841 8b6 8f5
    8b3 822 845 806 851 8f2 8c6 8c3 884 8d6 894 916 955 977 9e4 965 987 903 967 932 960 9e6 997 9d3 948 961 926 9f6
    9a7 936 958 9a4 968 942 938 913 9b7 975 986 9e3 9b5 919 a46 a29 a88 a71 a09 ac7 a70 a07 a78 a23 ab4 a17 a49 a80
    a39 a52 a56 a85 a98 af3 a81 ae9 ad7 af9 a59 ac4 a0a a69 a1a a33 a95 a57 aa8 a28 ad9 a90 a04 ae7 a2a a62 a27 bf7
    b91 b79 b3a b66 bd4 ba5 bb8 b37 b4a ba0 b76 bf8 bc8 b89 b99 bb0 ba9 b08 bd8 bc9 b47 c5a ce8 c18 cb9 c7a cc0 c6a
    c8a`,
  `400 421 50i 511 510 532 531 542 641 643 653 622 652 620 663 754 751 764 762 774 773 733 730 765 775 772 784 761
    785 783 795 894 886 882 876 896 893 871 845 834 85h 83h 84h 8a6 86h 844 8a4 840 823 8a5 856 87h 82h 88h 892 897
    8a3 8b6 8b5 867 8ah 8a7 887 89h 878 812 881 8b4 8bh 8b7 8ch 889 81h 8c6 89a 8a2 8c5 8ab 8dh 8b8 8a8 8b3 855 8eh
    8bc 8c7 8c4 8d6 8d7 850 9c8 9fh 9cd 991 998 9ef 9d5 9de 9c3 9d8 9e7 9b2 9e8 9b9 9c9 9fg 9d4 9e6 966 9d9 9e5 9f8
    9f7 9a1 9da 960 9ca 9a9 9e9 9e4 9c2 9f9 9d3 9f6 9ea 909 9fa 90a 9eb 9b1 977 90b 908 9e3 9f5 9ba 9f4 9db 9fd 907
    90e 9d2 90h 906 90c afb a1a a18 a19 a01 a15 a70 a04 a1c aed a1e afc af2 a2e a29 a17 a2b a1b a0f a0d ac1 a05 acb
    af3 ae1 aec a28 a14 a16 a26 a2f a25 a2c a1f a1d a3e a2d a88 a3c ae2 a2a a3f a37 a4b a1g a39 a3a a4f a3b a36 a4c
    afe a03 a27 ad1 a5e a80 a4e a38 a3d a48 a2g adc a47 a13 a4g a3g af1 a4a a35 a5f a59 a6e a49 a46 a24 a5b a5c a4d
    a5g a6g a69 a0g a58 a99 a90 a6a a5a a5d a6f a7b a7f a6d a57 a68 b7a b7g b6c b9c b02 b6b b8b b8e b7e b8c b7c b79
    b9f b9e b9d b8g b8f baa b7d b8a ba0 b8d bbb bad b9b bae bd0 baf b9g bag bac bbf bdd bb0 bbe bbg bcg bbd bee bcf
    bce bcc bdf ce0 cc0 cdg cff cf0 ceg`,
];

/** For each codebook of lines: the values in one code, and the least and the largest of them. */
export const CODEBOOKS = [
  [4, -1, 1],
  [4, -1, 1],
  [4, 0, 2],
  [4, 0, 2],
  [2, -4, 4],
  [2, -4, 4],
  [2, 0, 7],
  [2, 0, 7],
  [2, 0, 12],
  [2, 0, 12],
  [2, 0, 16],
];

/** By their index in a header. The highest three are not decoded here. */
export const SAMPLE_RATES = [96000, 88200, 64000, 48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000];

/** Band widths as `width` or `width×count`, and the band at which noise shaping stops in a long window. */
interface BandLayout {
  long: string;
  short: string;
  mostShaped: number;
}

const HIGH = { long: '4×10 8×7 12×4 16×2 20×2 24×2 28×2 32×19 96', short: '4×5 8×3 12×3 16×3' };
const MIDDLE = {
  long: '4×11 8×10 12×4 16×3 20×2 24×2 28×2 32 36×2 40 44 48 52×2 64×5',
  short: '4×7 8×3 12×2 16×2 20',
  mostShaped: 46,
};
const LOW = {
  long: '8×11 12×9 16×4 20×3 24×2 28×2 32 36 40×2 44 48 52 56 60 64×3',
  short: '4×8 8×2 12×2 16 20×2',
  mostShaped: 42,
};

export const BANDS: Record<number, BandLayout> = {
  48000: { ...HIGH, mostShaped: 40 },
  44100: { ...HIGH, mostShaped: 42 },
  32000: { ...HIGH, long: '4×10 8×7 12×4 16×2 20×2 24×2 28×2 32×22', mostShaped: 51 },
  24000: MIDDLE,
  22050: MIDDLE,
  16000: LOW,
  12000: LOW,
  11025: LOW,
  8000: {
    long: '12×13 16×7 20×4 24×3 28×2 32 36×2 40 44 48 52 56 60 64 80',
    short: '4×7 8×4 12 16 20×2',
    mostShaped: 39,
  },
};

export const MOST_SHAPED_SHORT = 14;
